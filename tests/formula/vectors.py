"""Run one case of a program on arrays, with llvmlite alone: a compile takes milliseconds."""

import ctypes

import numpy as np
from llvmlite import binding, ir

from inkblit.lanes.emit import Emitter

_FEATURES = binding.get_host_cpu_features()
NATIVE_BYTES = [16] + [size for size, name in ((32, "avx2"), (64, "avx512bw")) if _FEATURES.get(name)]
"""The sizes of vector that this CPU can run."""


def _count(native_bytes):
    return max(8, native_bytes // 4)


def _module(case, arrays, numbers, native_bytes):
    module = ir.Module()
    kinds = [ir.VectorType(ir.IntType(8 * array.itemsize), _count(native_bytes)) for array in arrays.values()]
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [kind.as_pointer() for kind in kinds]), "step")
    builder, pointers = ir.IRBuilder(function.append_basic_block()), dict(zip(arrays, function.args, strict=True))
    values = {name: builder.load(pointer, align=1) for name, pointer in pointers.items()}
    values |= {name: ir.IntType(32)(number) for name, number in numbers.items()}
    emitter = Emitter(builder, values, _count(native_bytes), case.lane_bits, native_bytes)
    builder.store(emitter.value(case.result, 8 * arrays["dst"].itemsize), pointers["dst"], align=1)
    builder.ret_void()
    return binding.parse_assembly(str(module))


def run_case(case, inputs, native_bytes=16):
    """`inputs` has an int for each uniform input, and for the others an array of a multiple of 16 items."""
    arrays = {name: value.copy() for name, value in inputs.items() if np.ndim(value)}
    numbers = {name: value for name, value in inputs.items() if name not in arrays}
    binding.initialize_native_target(), binding.initialize_native_asmprinter()
    machine = binding.Target.from_default_triple().create_target_machine(features=_FEATURES.flatten(), jit=True)
    with binding.create_mcjit_compiler(_module(case, arrays, numbers, native_bytes), machine) as engine:
        step = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arrays))(engine.get_function_address("step"))
        rows = [(array.ctypes.data, array.itemsize) for array in arrays.values()]
        for start in range(0, arrays["dst"].size, _count(native_bytes)):
            step(*(address + start * size for address, size in rows))
    return arrays["dst"]
