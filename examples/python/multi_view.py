"""Views of each model in a folder, with depth and NeRF's cameras: multi_view.py OUT MODELS"""

import sys

import spinney as sp

result = sp.batch(
    sys.argv[2],
    sys.argv[1],
    views=8,
    size=(256, 256),
    normalize=True,
    radius=2.8,
    outputs={"depth": "depth.png", "transforms": "transforms.json"},
)
print(f"{result.drawn} drawn, {result.skipped} skipped", *result.failures, sep="\n")
