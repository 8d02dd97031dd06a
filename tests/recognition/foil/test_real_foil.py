import cv2
import numpy as np

from recognition.foil import Calibration
from recognition.foil.design import Design
from recognition.foil.signs import signs_of
from recognition.foil.views import cells_of, view_of
from recognition.geometry import flatten


def blue_cover(image):
    """It has no print to follow, so its colour finds it."""
    blue = cv2.inRange(cv2.cvtColor(image, cv2.COLOR_BGR2HSV), (85, 150, 110), (115, 255, 255))
    outline = max(cv2.findContours(blue, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    corners = cv2.approxPolyN(cv2.convexHull(outline), 4).reshape(4, 2).astype(np.float32)
    return np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)


def test_a_real_sticker_is_foil_and_the_cover_around_it_is_plain(shared):
    video, images = cv2.VideoCapture(str(shared / "foil" / "sticker-on-plain-cover.mp4")), []
    for index in range(360):
        video.grab()
        if index % 12 == 0:
            images.append(cv2.resize(video.retrieve()[1], (960, 540), interpolation=cv2.INTER_AREA))
    video.release()
    design = Design(flatten(images[0], blue_cover(images[0])))
    cells = cells_of([view_of(image, blue_cover(image), design) for image in images], design)
    foil = signs_of(cells).foil
    sticker = np.median(cells.colours[..., 2], axis=0) > 0.25  # the cover has no red
    cover = cv2.dilate(sticker.astype(np.uint8), np.ones((5, 5), np.uint8)) == 0

    assert (foil[sticker] > Calibration().holo_above).sum() >= 8
    assert cells.usable[:, cover].mean() > 0.8
    assert foil[cover].max() < Calibration().plain_below
