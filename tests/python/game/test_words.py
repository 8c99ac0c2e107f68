import neurowordle as nw


def test_the_bundled_lists(answers):
    guesses, today = nw.load_guesses(), nw.load_guesses("nyt")
    assert (len(answers), len(guesses), len(today)) == (2315, 12972, 14855)
    assert set(answers) < set(guesses) < set(today)
    dropped = set(answers) ^ set(nw.load_answers("nyt"))
    assert dropped == {"agora", "fibre", "lynch", "pupal", "slave", "wench"}
    for words in (answers, guesses, today):
        assert list(words) == sorted(set(words))
