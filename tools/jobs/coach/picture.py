"""The funnel as a picture that reads on a phone."""

import io
from collections.abc import Mapping
from importlib.resources import files

WIDTH, ROW, BAR, MARGIN = 900, 110, 76, 45  # pixels
LABEL_WIDTH, FIGURES_WIDTH = 130, 220
PAPER, INK, FILL, TRACK = "#ffffff", "#1f2933", "#2f6fde", "#eef2f7"


def bars(counts: Mapping[str, int]) -> bytes:
    """A PNG. Servers rarely have a Chinese font, so `funnel.otf` holds the few glyphs needed."""
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.truetype(io.BytesIO((files(__package__) / "funnel.otf").read_bytes()), 40)
    image = Image.new("RGB", (WIDTH, 2 * MARGIN + ROW * (len(counts) - 1) + BAR), PAPER)
    draw, most = ImageDraw.Draw(image), max(counts.values())
    left, right = MARGIN + LABEL_WIDTH, WIDTH - MARGIN - FIGURES_WIDTH
    for place, (label, count) in enumerate(counts.items()):
        top = MARGIN + ROW * place
        middle, inset = top + BAR / 2, (right - left) * (1 - count / most) / 2
        draw.rounded_rectangle((left, top, right, top + BAR), 8, TRACK)
        if count:
            draw.rounded_rectangle((left + inset, top, right - inset, top + BAR), 8, FILL)
        draw.text((MARGIN, middle), label, INK, font, "lm")
        draw.text((WIDTH - MARGIN - 125, middle), str(count), INK, font, "rm")
        draw.text((WIDTH - MARGIN, middle), f"{count / most:.0%}", FILL, font, "rm")
    written = io.BytesIO()
    image.save(written, "PNG")
    return written.getvalue()
