"""The parts of a card that may have foil of their own, on the grid of cells."""

import numpy as np
from numpy.typing import NDArray

from recognition.foil.lights import Floats

GRID = (42, 58)  # cells of 1.5 mm: fine enough for a foil frame, coarse enough to calm noise
ART = np.s_[8:30, 5:-5]  # where a picture window usually is
INSIDE_FRAME = 6  # cells from the edge; frames are up to 7 mm wide


def _frame_cells() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    on_frame = np.zeros(GRID[::-1], np.bool_)
    on_frame[1:-1, 1:-1] = True
    on_frame[2:-2, 2:-2] = False
    rows, columns = np.nonzero(on_frame)
    return rows, columns


FRAME = _frame_cells()  # the outermost ring that lies wholly on the card


def ring(grids: Floats, depth: int = 1) -> Floats:
    """For each cell of the frame, the nearest value that is `depth` cells from the edge."""
    rows, columns = FRAME
    return grids[..., rows.clip(depth, GRID[1] - 1 - depth), columns.clip(depth, GRID[0] - 1 - depth)]
