"""Data to learn from. There is nothing to edit here.

The images are by E. Alpaydin and C. Kaynak. See CREDITS.txt.
"""

from pathlib import Path

import numpy as np


def digits():
    """1,100 images to train on and their labels, then 297 others and theirs. Pixels run from 0 to 1."""
    with np.load(Path(__file__).with_name("training.npz")) as data:
        images, labels = data["images"] / 16, data["labels"].astype(int)
    return images[:1100], labels[:1100], images[1100:], labels[1100:]


def spiral():
    """90 points in three arms that wind round each other, and the arm that each point is in."""
    labels = np.arange(90) % 3
    distance = np.linspace(0.2, 2, 90)
    angle = 2 * distance + labels * 2 * np.pi / 3
    return np.stack([distance * np.cos(angle), distance * np.sin(angle)], axis=1), labels


def side_by_side(images, captions):
    """A few 8 by 8 images as text, with heavier characters for more ink."""
    shades = (np.clip(images, 0, 1) * 4).astype(int)
    lines = ["   ".join("".join(" .+#@"[shade] * 2 for shade in image[row]) for image in shades) for row in range(8)]
    return "\n".join([*lines, "   ".join(caption.center(16) for caption in captions), ""])
