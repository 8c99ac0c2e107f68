import neurowordle as nw


def test_the_bundled_lists(answers):
    guesses, today = nw.load_guesses(), nw.load_guesses("nyt")
    assert (len(answers), len(guesses), len(today)) == (2315, 12972, 14855)
    assert set(answers) < set(guesses) < set(today)
    dropped = set(answers) ^ set(nw.load_answers("nyt"))
    assert dropped == {"agora", "fibre", "lynch", "pupal", "slave", "wench"}
    for words in (answers, guesses, today):
        assert list(words) == sorted(set(words))


def test_wordlebots_answers_go_with_the_times_guesses(answers):
    listed = nw.load_answers("wordlebot")
    assert len(listed) == len(set(listed)) == 3158
    assert len(set(answers) - set(listed)) == 13
    assert set(listed) < set(nw.load_guesses("wordlebot")) == set(nw.load_guesses("nyt"))
