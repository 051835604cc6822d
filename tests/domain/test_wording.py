from tourney.domain.wording import listing, odds, percent, roughly


def test_a_long_list_is_cut_without_ever_saying_one_others():
    assert [listing(list("ABCD"[:size]), most=3) for size in range(5)] == [
        "",
        "A",
        "A and B",
        "A, B and C",
        "A, B and 2 others",
    ]


def test_figures_claim_no_more_than_is_known():
    assert [odds(0.0001), odds(0.5), odds(0.9999)] == ["<1%", "50%", ">99%"]
    assert (percent(0.999), roughly(11_263)) == ("99.9%", "11,000")
