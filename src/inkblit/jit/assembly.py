"""The machine code of a kernel's inner loop, for people to read."""

import heapq
import re
from typing import NamedTuple

import numba

from inkblit.jit.compiling import Compiled

# Each pattern covers x86-64, in AT&T syntax, and AArch64.
_LABEL = re.compile(r"\.?LBB\d+_\d+")
_VECTOR = re.compile(r"%[xyz]mm\d|\b[vq]\d")
_STORE = re.compile(r"mov\w+\s+%[xyz]mm\d+, [^%]*\((?!%rsp)|st\w+\s+\{?\s*[vq]\d.*\[(?!sp)")
_NEVER_FALLS_THROUGH = ("jmp", "jmpq", "ret", "retq", "b", "br")


class _Block(NamedTuple):
    label: str
    instructions: list[str]

    @property
    def work(self) -> float:
        """Vector instructions for each vector that it stores."""
        stores = sum(bool(_STORE.search(line)) for line in self.instructions)
        return sum(bool(_VECTOR.search(line)) for line in self.instructions) / stores if stores else 0


def assembly(compiled: Compiled) -> str:
    """Compiled afresh, as code from the disk cache has no listing."""
    signature = compiled.signature
    return str(numba.njit(signature, **compiled.options)(compiled.function).inspect_asm(signature))


def _blocks(listing: str) -> list[_Block]:
    """A block ends at each label and after each jump."""
    blocks = [_Block("", [])]
    for line in map(str.strip, listing.splitlines()):
        if line.endswith(":"):
            blocks.append(_Block(line[:-1], []))
        elif line and not line.startswith((".", "#", ";", "//")):
            blocks[-1].instructions.append(line)
            if _LABEL.search(line):
                blocks.append(_Block("", []))
    return blocks


def _shortest_loop(blocks: list[_Block], start: int) -> list[int]:
    """The blocks on the shortest way from `start` back to it, if there is one."""
    numbers = {block.label: i for i, block in enumerate(blocks)}
    ways, seen = [(0, [start])], set[int]()
    while ways:
        length, way = heapq.heappop(ways)
        last = (blocks[way[-1]].instructions or ["nop"])[-1]
        following = [numbers[label] for label in _LABEL.findall(last)]
        if last.split()[0] not in _NEVER_FALLS_THROUGH and way[-1] + 1 < len(blocks):
            following.append(way[-1] + 1)
        if start in following:
            return way
        for i in set(following) - seen:
            seen.add(i)
            heapq.heappush(ways, (length + len(blocks[i].instructions), [*way, i]))
    return []


def inner_loop(listing: str) -> str:
    """The way round the loop that does most work for each store, which is the one that takes no shortcut."""
    blocks = _blocks(listing)
    loops = [(block.work, _shortest_loop(blocks, i)) for i, block in enumerate(blocks) if block.work]
    loops = [(work, way) for work, way in loops if way]
    if not loops:
        return "# This kernel has no loop that stores vectors."
    most = max(work for work, _ in loops)
    # The code for a row's end has the same arithmetic and a little more, in a longer loop.
    way = min((way for work, way in loops if work >= 0.75 * most), key=lambda way: _length(blocks, way))
    lines = []
    for label, instructions in (blocks[i] for i in sorted(way)):
        lines += [f"{label}:"] * bool(label) + [f"    {line}".expandtabs(16) for line in instructions]
    return "\n".join(lines)


def _length(blocks: list[_Block], way: list[int]) -> int:
    return sum(len(blocks[i].instructions) for i in way)
