"""Right routines in the manner of real libraries, and faults to plant in them as (right text, wrong text)."""

C32 = """
/* Premultiplied source-over, two channels at a time. */
static uint32_t NAME_scale(uint32_t x, uint32_t a) {
    uint32_t rb = (x & 0xFF00FF) * a + 0x800080, ag = (x >> 8 & 0xFF00FF) * a + 0x800080;
    rb = (rb + (rb >> 8 & 0xFF00FF)) >> 8 & 0xFF00FF;
    ag = (ag + (ag >> 8 & 0xFF00FF)) & 0xFF00FF00;
    return rb | ag;
}
void NAME(uint32_t *dst, uint32_t *src, size_t n) {
    for (size_t i = 0; i < n; i++) {
        uint32_t d = dst[i], s = src[i], a = s >> 24;
        if (a == 0) continue;
        uint32_t out = a == 255 ? s : s + NAME_scale(d, 255 - a);
        dst[i] = out;
    }
}
"""
C32_FAULTS = {
    "truncates": ("a + 0x800080, ag", "a, ag"),
    "divides_by_256": ("(rb + (rb >> 8 & 0xFF00FF)) >> 8", "rb >> 8"),
    "carries_between_channels": ("(ag >> 8 & 0xFF00FF)", "(ag >> 8)"),
    "skips_faint_pixels": ("a == 0", "a <= 1"),
    "copies_nearly_solid_pixels": ("a == 255 ?", "a >= 254 ?"),
    "takes_alpha_as_signed": ("a = s >> 24", "a = (int32_t)s >> 24"),
    "writes_alpha_0": ("= out;", "= out & 0xFFFFFF;"),
    "makes_all_opaque": ("= out;", "= out | 0xFF000000;"),
    "errs_on_one_pair_of_alphas": ("= out;", "= out ^ (a == 77 && d >> 24 == 3) << 24;"),
    "keys_out_magenta": ("a == 0", "a == 0 || s == 0xFFFF00FF"),
    "drops_the_tail": ("i < n;", "i < (n & ~3);"),
    "rounds_the_row_up": ("i < n;", "i < (n + 3 & ~3);"),
    "writes_before_the_row": ("    for (", "    dst[-1] = 0;\n    for ("),
    "clears_its_source": ("= out;", "= out, src[i] = 0;"),
    "assumes_alignment": ("i = 0;", "i = (uintptr_t)dst % 16 == 12;"),
    "counts_in_16_bits": ("i < n;", "i < (uint16_t)n;"),
}

C16 = """
/* A 565 mixer with a 5-bit weight, which spreads the fields over 32 bits. */
void NAME(uint16_t *dst, const uint16_t *src, size_t n, uint8_t opacity) {
    uint32_t w = opacity == 255 ? 32 : opacity >> 3, last = 0;
    for (size_t i = 0; i < n; i++) {
        uint32_t d = (dst[i] | (uint32_t)dst[i] << 16) & 0x07E0F81F, s = (src[i] | (uint32_t)src[i] << 16) & 0x07E0F81F;
        last = (s * w + d * (32 - w)) >> 5 & 0x07E0F81F;
        dst[i] = last | last >> 16;
    }
}
"""
C16_FAULTS = {
    "never_reaches_the_source": ("opacity == 255 ? 32 : ", ""),
    "rounds_the_weight": ("opacity >> 3", "(opacity + 4) >> 3"),
    "halves_at_one_opacity": ("last | last >> 16", "opacity == 136 ? (d + s) >> 1 & 0xF81F : last | last >> 16"),
    "loses_a_bit_of_green": (">> 5 & 0x07E0F81F", ">> 5 & 0x07C0F81F"),
    "swaps_the_weights": ("s * w + d * (32 - w)", "d * w + s * (32 - w)"),
    "swaps_the_bytes": ("last | last >> 16", "__builtin_bswap16(last | last >> 16)"),
    "reuses_a_stale_result": ("last = (s", "if (i < 3 || src[i] != src[i - 1] || src[i] != src[i - 3]) last = (s"),
    "is_a_copy": ("last | last >> 16", "src[i]"),
    "counts_bytes": ("i < n;", "i < 2 * n;"),
    "writes_past_the_row": ("i < n;", "i <= n;"),
}

NUMPY32 = """
def NAME(dst, src):
    out, a = dst & 0xFF000000, src >> 24
    for shift in (0, 8, 16):
        d, s = dst >> shift & 255, src >> shift & 255
        out |= (s * a + d * (255 - a) + 127) // 255 << shift
    return out
"""
NUMPY32_FAULTS = {
    "rounds_up_too_soon": ("+ 127", "+ 128"),
    "overflows_a_byte": ("s * a +", "(s * a).astype(np.uint8) +"),
    "swaps_red_and_blue": ("src >> shift", "src >> 16 - shift"),
    "reads_the_wrong_alpha": ("src >> 24", "dst >> 24"),
    "shifts_its_source_in_place": ("    return", "    src >>= 24\n    return"),
    "judges_a_row_by_its_first_pixel": ("return out", "return out if a[0] else dst"),
}

NUMPY16 = """
def NAME(dst, src, opacity):
    out = np.zeros_like(dst)
    for shift, top in ((0, 31), (5, 63), (11, 31)):
        d, s = dst >> shift & top, src >> shift & top
        out |= (s * opacity + d * (255 - opacity)) // 255 << shift
    return out
"""
NUMPY16_FAULTS = {
    "takes_565_for_555": ("(5, 63), (11, 31)", "(5, 31), (10, 31)"),
    "wraps_a_difference": ("(s * opacity + d * (255 - opacity)) // 255", "(d + (s - d) * opacity // 255)"),
    "ignores_its_opacity": ("    out =", "    opacity = 128\n    out ="),
    "keys_out_black": ("return out", "return np.where(src == 0, dst, out)"),
}


def variants(name, text, faults):
    """The text of the right routine and of each faulty one, by name."""
    assert all(text.count(right) == 1 for right, _ in faults.values())
    texts = {name: text} | {fault: text.replace(*change) for fault, change in faults.items()}
    return {each: body.replace("NAME", each) for each, body in texts.items()}
