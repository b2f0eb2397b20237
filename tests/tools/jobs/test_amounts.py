import pytest

from tools.jobs.amounts import amount


@pytest.mark.parametrize("word", ["18500", "18500元", "18.5K", "１８.５ｋ", "1.85万", "18k5"])
def test_an_amount_is_the_same_however_it_is_typed(word):
    assert amount(word) == 18_500


@pytest.mark.parametrize("word", ["", "万", "15-20k", "18k×15", "1.5万8", "1万80", "nan", "1e4"])
def test_anything_but_one_plain_amount_is_none(word):
    assert amount(word) is None
