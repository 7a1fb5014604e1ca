"""Colours and banner patterns, which old data gives by number and by code."""

DYES = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)
BANNER_PATTERNS = dict(
    pair.split(":")
    for pair in """b:base bl:square_bottom_left br:square_bottom_right tl:square_top_left
    tr:square_top_right bs:stripe_bottom ts:stripe_top ls:stripe_left rs:stripe_right cs:stripe_center
    ms:stripe_middle drs:stripe_downright dls:stripe_downleft ss:small_stripes cr:cross sc:straight_cross
    bt:triangle_bottom tt:triangle_top bts:triangles_bottom tts:triangles_top ld:diagonal_left
    rd:diagonal_up_right lud:diagonal_up_left rud:diagonal_right mc:circle mr:rhombus vh:half_vertical
    hh:half_horizontal vhr:half_vertical_right hhb:half_horizontal_bottom bo:border cbo:curly_border
    gra:gradient gru:gradient_up bri:bricks glb:globe cre:creeper sku:skull flo:flower moj:mojang
    pig:piglin""".split()  # noqa: SIM905
)
