"""Tests that need packages which Debian lacks. scripts/check-python runs them."""

import numpy as np
import pytest
import trimesh
from helpers import EXAMPLES, FRONT, SQUARE, box_of, placed, random_scene
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from pycocotools import mask as coco_masks
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import spinney as sp
from spinney import _coco

RED, GREEN = (255, 0, 0), (0, 255, 0)


def test_pycocotools_reads_the_masks_and_scores_them_as_perfect():
    with sp.CocoWriter("out") as writer:
        for seed in range(6):
            writer.add(random_scene(0, seed))
    coco = COCO("out/annotations.json")
    for seed in range(6):
        frame = random_scene(0, seed).render(outputs=["ids", "labels"])
        annotations = coco.loadAnns(coco.getAnnIds(imgIds=[seed]))
        for annotation, own in zip(annotations, np.setdiff1d(frame.ids, 0), strict=True):
            assert_array_equal(coco.annToMask(annotation), frame.ids == own)
            assert {annotation["category_id"]} == set(frame.labels[frame.ids == own])
    for kind in ("segm", "bbox"):
        found = coco.loadRes([{**each, "score": 1} for each in coco.anns.values()])
        scoring = COCOeval(coco, found, kind)
        scoring.evaluate(), scoring.accumulate(), scoring.summarize()
        assert scoring.stats[0] == pytest.approx(1)


@pytest.mark.parametrize("share", [1e-5, 0.01, 0.5, 0.999, 1])
def test_run_lengths_are_those_of_pycocotools(share):
    ids = (np.random.default_rng(1).random((700, 900)) < share).astype(np.uint32)
    (ours,) = _coco.annotations_of(ids, ids)
    theirs = coco_masks.encode(np.asfortranarray(ids, np.uint8))
    assert ours["segmentation"]["counts"] == theirs["counts"].decode()
    assert (tuple(ours["bbox"]), ours["area"]) == (box_of(ids), coco_masks.area(theirs))


def test_trimeshs_objects_are_taken_as_they_are():
    picture = Image.fromarray(np.uint8([[RED] * 8] * 4 + [[GREEN] * 8] * 4))
    uvs = SQUARE[0][:, :2] + 0.5
    pbr = trimesh.visual.material.PBRMaterial(baseColorTexture=picture)
    for looks in (
        {"visual": trimesh.visual.TextureVisuals(uvs, image=picture)},
        {"visual": trimesh.visual.TextureVisuals(uvs, material=pbr)},
        {"face_colors": [GREEN, RED]},
        {"vertex_colors": [GREEN, GREEN, RED, RED]},
    ):
        mesh = trimesh.Trimesh(*SQUARE, **looks)
        color = sp.render(mesh, FRONT, outputs="base_color").base_color
        assert_allclose([color[10, 17], color[19, 22]], [(1, 0, 0), (0, 1, 0)], atol=0.11)

    group = trimesh.Scene()
    group.add_geometry(trimesh.Trimesh())
    group.add_geometry(trimesh.creation.box(), node_name="box", transform=placed(3))
    group.add_geometry(trimesh.PointCloud([(0, 5, 0), (0, 0, 0)]))
    group.add_geometry(trimesh.load_path([(0, 0, 0), (0, 0, 7)]))
    node = sp.Scene().add(group)
    assert_allclose(node.bounds, group.bounds)
    assert_allclose(node.find("box").world_matrix, placed(3))


def test_trimesh_reads_the_models_of_bop():
    sp.generate(random_scene, 1, sp.BopWriter("out"), progress=False)
    assert_allclose(trimesh.load("out/models/obj_000001.ply").extents, 500, rtol=1e-6)


def test_open_image_denoise_takes_out_noise():
    def picture(**options):
        frame = sp.render(EXAMPLES / "robot.json", size=(96, 96), quality="best", **options)
        return frame.color[..., :3].astype(float) * frame.color[..., 3:] / 255

    truth = picture(paths=256, denoise=False)
    noisy, denoised = (picture(paths=4, denoise=each) - truth for each in (False, "oidn"))
    assert np.abs(denoised).mean() < 0.75 * np.abs(noisy).mean()
