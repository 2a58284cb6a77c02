from maintainer.store import uses


def test_only_the_latest_uses_before_a_moment_are_read(imported, clock, monkeypatch):
    monkeypatch.setattr(uses, "LATEST_USES", 3)
    store, moment = imported.context.store, clock()
    with store.writing() as session:
        earlier = [uses.Use(f"q{place}", [number]) for place, number in enumerate([1, 1, 2, 2, 3])]
        uses.write_uses(session, 1, earlier, moment)
        clock.advance(days=1)
        uses.write_uses(session, 1, [uses.Use("later", [4])], clock())

    with store.reading() as session:
        assert uses.net_uses(session, 1, moment).tolist() == [[2, 3], [0, 0], [2, 1]]
        assert uses.count_by_case(session, 1, moment, "retrieved").tolist() == [[2, 3], [2, 1]]
        assert uses.count_answers(session, 1, moment) == {"retrieved": 3}
