from tourney.domain.limits import MAX_NAME_LENGTH
from tourney.domain.names import clean_name, free_name, name_key


def test_what_could_redraw_a_terminal_is_removed_and_emoji_stay_whole():
    assert clean_name(" Ada\x1b[2J\u202e\n\tQuill\ud800 ") == "Ada[2J Quill"
    assert clean_name("👩\u200d🚀") == "👩\u200d🚀"


def test_case_spacing_and_unicode_form_make_no_new_name_but_an_accent_does():
    assert len({name_key(name) for name in ("Zoë Straße", "ZOE\u0308  STRASSE", "ｚoë\u00a0straße ")}) == 1
    assert name_key("Zoë") != name_key("Zoe")


def test_a_namesake_gets_the_first_free_suffix_within_the_length_limit():
    assert free_name("Ada", {"ada", "ada (2)"}) == "Ada (3)"
    longest = "x" * MAX_NAME_LENGTH
    assert free_name(longest, {longest}) == longest[:-4] + " (2)"
