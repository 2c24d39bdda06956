"""What the examples with a window share: their command line, and the loop that shows their frames."""

import argparse
import itertools

import inkblit as ib

RATE = 60


def arguments(title):
    parser = argparse.ArgumentParser(description=title)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("-o", "--output", metavar="FILE", help="write one frame instead of opening a window")
    choice.add_argument("--frames", type=int, metavar="N", help="close the window after N frames")
    parser.add_argument("--at", type=float, default=0, metavar="SECONDS", help="the time of the frame that -o writes")
    args = parser.parse_args()
    if args.at and not args.output:
        parser.error("--at needs -o")
    return args


def run(title, screen, draw):
    """Show what `draw(seconds)` puts on `screen`: in a window, or with -o, in a file."""
    args = arguments(title)
    if args.output:
        draw(args.at)
        screen.save(args.output)
    else:
        show(title, screen, draw, args.frames)


def show(title, screen, draw, frames=None):
    import pygame  # here, so that writing a file works without it

    pygame.display.init()
    window, clock = ib.Surface(pygame.display.set_mode(screen.size)), pygame.time.Clock()
    for frame in itertools.islice(itertools.count(), frames):
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            break
        draw(frame / RATE)
        screen.convert(out=window)
        pygame.display.flip()
        pygame.display.set_caption(f"{title}: {clock.get_fps():.0f} frames a second")
        clock.tick(RATE)
    pygame.quit()
