from promptclf.prompting.mentioning import mentions


def test_a_name_counts_by_its_stems_and_more_if_it_is_whole_and_early():
    texts = ["Taxes are WITHHELD: withhold tax.", "so " * 60 + "withhold tax.", "Pay tax.", "Of the 12."]
    whole, late, part, absent = mentions(texts, ["Withholding of Taxes", "the", "12"])
    assert 1 > whole[0] > late[0] > 0 and whole[0] > part[0] > absent[0] == 0
    assert not absent.any()
