import random
from types import SimpleNamespace

import pytest

from sgsrl.data.documents.reading_order import in_reading_order


def box(left, top, width, height):
    return SimpleNamespace(x0=left, x1=left + width, y0=top - height, y1=top)


@pytest.mark.parametrize("seed", range(100))
def test_columns_under_titles_of_the_pages_width_are_read_in_turn(seed):
    draw = random.Random(seed)
    boxes, top = [], 10_000
    for _ in range(draw.randint(1, 3)):
        boxes.append(box(0, top, 600, 20))
        columns, start = draw.randint(1, 3), top - 30
        for column in range(columns):
            at = start
            for _ in range(draw.randint(1, 5)):
                height = draw.choice([12, 60, 200])
                boxes.append(box(600 / columns * column, at, 600 / columns - 20, height))
                at -= height + 10
            top = min(top, at)
    assert list(in_reading_order(draw.sample(boxes, len(boxes)))) == boxes


def test_a_letters_blocks_which_never_stand_side_by_side_are_read_downwards():
    boxes = [box(400, 700, 100, 50), box(0, 600, 100, 50), box(0, 500, 500, 300)]
    assert list(in_reading_order(boxes[::-1])) == boxes


def test_a_column_under_a_picture_comes_before_its_higher_neighbour():
    boxes = [box(0, 400, 200, 300), box(250, 700, 200, 250), box(250, 440, 200, 340)]
    assert list(in_reading_order(boxes[::-1])) == boxes
