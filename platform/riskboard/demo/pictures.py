"""A logo and a banner for each example challenge: a fan of ROC curves in its colour."""

import io

import numpy as np
from PIL import Image, ImageDraw

COLOURS = {"risk": "#0f5f6b", "detection": "#5b3f8c", "gbsg": "#8a3d52", "trial": "#35558f"}


def roc_fan(slug: str, width: int, height: int, curves: int) -> bytes:
    large = 3 * width, 3 * height  # drawn large and scaled down, for smooth lines
    picture = Image.new("RGB", large, COLOURS[slug])
    pen, x = ImageDraw.Draw(picture, "RGBA"), np.linspace(0, 1, 300) ** 3
    for power in np.geomspace(0.75, 0.08, curves):
        points = np.column_stack([x, 1 - x**power]) * large
        pen.polygon([*points.ravel(), *large], fill=(255, 255, 255, 130 // curves))
    file = io.BytesIO()
    picture.reduce(3).save(file, "PNG")
    return file.getvalue()
