"""`bandit-grade mark`, in a browser."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.grading.markers import at, items, press, saved, scores, serving, visit, with_class
from tests.grading.tiny_course import LESSON, pasted, photo

MARKUP = "<img src=x onerror=document.title=1>"
ESSAY = (
    "One run says little about the mean, since a small bonus loses the best arm now and then, and "
    "the theorem holds only for the larger constant that its proof needs."
)


def feedback(room, student):
    return (room.out / "feedback" / student / LESSON / f"{LESSON}.html").read_text()


def test_a_class_is_marked_by_keys_without_names_and_the_marker_can_stop_and_go_on(room, page):
    first, second, third = order = list(items(with_class(room, "ivo", "liv", "cyd")))
    requests = []
    page.on("response", lambda response: requests.append(response.url))
    with serving(room) as link:
        visit(page, link)
        assert not any(student in page.inner_text("body") for student in order)
        assert page.locator("#points math").count() == 1
        press(page, "1", "3", "c")
        page.keyboard.type("And if x is 0? a1")
        press(page, "Control+Enter", "1", "2", "2", "q", "Enter")
        saved(page)
        expect(page.locator("#left")).to_have_text("1 of 3 left here, 1 in all")
        assert all(url.startswith(link.partition("?")[0]) for url in requests)
    assert scores(room) == {first: 2, second: 1, third: None}
    assert room.row(first)["total"] == "9"
    text = feedback(room, second)
    assert "And if x is 0? a1" in text and "It grows" not in text
    assert (
        "Point 1 of the mark scheme: earned" in text and "2 of the mark scheme: not earned" in text
    )
    assert "Missed point 2: Only if" in (room.out / "report.html").read_text()

    (room.course / "course.toml").write_text("show_mark_schemes = true")
    with serving(room) as link:
        at(visit(page, link), items(room)[third])
        press(page, "0", "Enter")
        expect(page.locator("#left")).to_have_text("Nothing is left to mark")
        page.check("#names")
        expect(page.locator("#work h2")).to_have_text(f"Answer {third}")
    assert scores(room)[third] == 0 and "It grows" in feedback(room, second)


def test_back_and_a_second_tab_never_bring_an_old_mark_back(room, page):
    first, second, third = items(with_class(room, "ada", "bob", "cyd")).values()
    student = first.of.team[0]
    with serving(room) as link:
        stale = visit(page.context.new_page(), link)
        stale.route("**/item?*", lambda route: route.abort())  # It does not hear of the change.
        visit(page, link)
        press(page, "a", "Enter")
        at(page, second)
        page.go_back()
        at(page, first)
        expect(page.locator("#scores input")).to_have_value("3")
        press(page, "Enter", "Enter")
        at(page, third)
        saved(page)
        assert list(scores(room).values()) == [3, None, None]

        press(stale, "1", "Enter")
        expect(stale.locator("#alerts")).to_contain_text("Not saved")
        stale.click("#alerts a")
        expect(stale.locator("#choices")).to_contain_text("The saved mark is 3")
        assert stale.input_value("#scores input") == "1" and scores(room)[student] == 3
        stale.click("text=Save mine instead")
        saved(stale)
    assert scores(room)[student] == 1


def test_a_comma_is_a_decimal_mark_and_other_numbers_are_refused(room, page):
    first, _ = items(with_class(room, "ada", "bob")).values()
    with serving(room) as link:
        visit(page, link)
        for text in ("3,5", "-1", "1e0", "two", "1 2", "0x1"):
            page.fill("#scores input", text)
            press(page, "Enter")
            expect(page.locator("#problem")).to_contain_text(
                f'"{text}" is not a number from 0 to 3'
            )
            at(page, first)
        assert set(scores(room).values()) == {None}
        press(page, "Escape", "1", "s", "0", ",", "5", "Enter")
        saved(page)
    assert list(scores(room).values()) == [0.5, None]
    assert "mark scheme" not in feedback(room, first.of.team[0])


def test_a_changed_answer_stays_flagged_until_someone_decides(room, page):
    with_class(room, "ada", "bob")
    room.mark("ada", "why", 3)
    room.mark("bob", "why", 1)
    for text in ("A second try.", "A third try."):
        room.hand_in("ada", room.solved(why=text))
        room.grade()
    with serving(room) as link:
        visit(page, link)
        assert "A third try." in page.inner_text("#work")
        assert "when it was marked\nada says so." in page.inner_text("#work").replace("\n\n", "\n")
        press(page, "Enter", "ArrowRight")
        at(page, items(room)["bob"])
        press(page, "ArrowLeft")
        at(page, items(room)["ada"])
        saved(page)
        assert items(room)["ada"].state == "changed" and room.row()["status"] == "needs_manual"
        press(page, "k")
        expect(page.locator("#left")).to_have_text("Nothing is left to mark")
    assert (room.row()["status"], room.row()["manual_score"]) == ("graded", "3")


def test_a_mark_made_while_the_server_is_down_is_kept_and_the_old_token_is_dead(room, page):
    first, second = items(with_class(room, "ada", "bob")).values()
    page.on("dialog", lambda dialog: dialog.accept())
    with serving(room) as old:
        visit(page, old).wait_for_function(  # Until the second answer has been fetched ahead.
            "performance.getEntries().filter(({name}) => name.includes('/item?')).length >= 2"
        )
    page.fill("#comment", "Typed in the dark.")
    press(page, "Escape", "1", "2", "Enter")
    expect(page.locator("#alerts")).to_contain_text("Not saved. The server does not answer")
    at(page, second)
    page.fill("#comment", "Half a thou")
    with serving(room, urlsplit(old).port) as new:
        expect(page.locator("#alerts")).to_contain_text("has been restarted")
        assert not page.context.cookies()
        for address in (old, old.partition("?")[0], old + "é"):
            assert page.request.get(address).status == 403
            assert page.request.post(address.replace("/?", "/overview?"), data="0").status == 403
        assert set(scores(room).values()) == {None}
        at(visit(page, new), second)
        assert page.input_value("#comment") == "Half a thou"
    assert items(room)[first.of.team[0]].marking.mark.comment == "Typed in the dark."
    assert list(scores(room).values()) == [2, None]


def test_keys_that_are_typed_while_an_answer_loads_mean_what_they_would_after_it(room, page):
    first, second = items(with_class(room, "ada", "bob")).values()
    page.add_init_script(  # The second answer does not load until it is released.
        f"""const hold = new Promise((resolve) => (window.release = resolve)), send = fetch;
        window.fetch = async (address, request) => {{
            if (address.startsWith("/item?") && request.body.includes("{second.id}")) await hold;
            return send(address, request);
        }};"""
    )
    with serving(room) as link:
        visit(page, link)
        page.keyboard.type("s2\ns0.5")
        press(page, "Escape", "c", "a", "1", "x", "Backspace", "Control+Enter")
        at(page, first)
        page.evaluate("release()")
        expect(page.locator("#left")).to_have_text("Nothing is left to mark")
    marks = [item.marking.mark for item in items(room).values()]
    assert [(mark.scores["why"], mark.comment) for mark in marks] == [(2, ""), (0.5, "a1")]


def test_a_new_mark_on_a_changed_answer_does_not_publish_the_old_comment(room, page):
    with_class(room, "ada")
    with room.gradebook() as gradebook:
        gradebook.find_comment("why", LESSON, LESSON, "ada").manual_comment = "You forgot."
        gradebook.db.commit()
    room.hand_in("ada", room.solved(why="Now I remember."))
    room.grade()
    with serving(room) as link:
        expect(visit(page, link).locator("#choices")).to_contain_text("You forgot.")
        press(page, "a", "Enter")
        expect(page.locator("#left")).to_have_text("Nothing is left to mark")
    assert "3 / 3" in feedback(room, "ada") and "You forgot" not in feedback(room, "ada")


def test_code_is_commented_on_and_a_test_overruled_only_with_a_reason(room, page):
    with_class(room, "ada")
    with serving(room) as link:
        visit(page, link).select_option("#question", f"{LESSON}/halve")
        expect(page.locator("#work")).to_contain_text("return x / 2")
        press(page, "s", "1", "Enter")
        expect(page.locator("#problem")).to_contain_text("give the reason")
        page.fill("#comment", "Copied from the hint.")
        press(page, "Control+Enter")
        saved(page)
    assert room.exercises()["halve"] == "1" and "Copied from the hint." in feedback(room, "ada")


def test_every_control_works_and_what_students_wrote_stays_text(room, page):
    essay = f"{ESSAY} </script><script>document.title = 1</script> {MARKUP}"
    room.hand_in(MARKUP, room.solved(why=essay, halve=f"def halve(x):\n    return '{MARKUP}'"))
    room.hand_in("bob", room.solved(why=essay.replace("little", "nothing")))
    room.hand_in("cyd", pasted(room.solved(), photo()))
    room.grade()
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("response", lambda response: response.ok or troubles.append(response.url))
    with serving(room) as link:
        visit(page, link).check("#names")
        page.click("#list a:has-text('cyd')")
        page.wait_for_function("() => document.images[0]?.naturalWidth === 300")
        page.fill("#find", "similar")
        expect(page.locator("#list a:visible")).to_have_count(2)
        page.click("#list a:has-text('bob')")
        expect(page.locator(".pair h2")).to_have_text(
            ["Answer bob", f"Nearly the same: answer {MARKUP}"]
        )
        page.fill("#find", "")
        for part in ("why", "double", "halve"):
            page.select_option("#question", f"{LESSON}/{part}")
            expect(page.locator("#list a").first).to_have_attribute(
                "id", next(iter(items(room, part).values())).id
            )
            page.click("#list a:has-text('onerror')")
            at(page, items(room, part)[MARKUP])
            for index in reversed(
                range(page.locator("summary:visible, aside button:not(#next)").count())
            ):
                page.locator("summary:visible, aside button:not(#next)").nth(index).click()
            page.click("#undo")
            assert page.title() == "Marking" and not page.locator("img").count()
        assert MARKUP in page.inner_text("#work")
    assert not troubles and set(scores(room).values()) == {None}


def test_work_that_is_graded_while_the_page_is_open_is_announced_after_the_last_answer(room, page):
    with_class(room, "ivo")
    with serving(room) as link:
        visit(page, link)
        room.hand_in("liv", room.solved(why="A late answer."))
        room.grade()
        press(page, "1", "Enter")
        expect(page.locator("#left")).to_have_text("More answers have arrived")
        assert "A late answer." not in page.inner_text("#work")
        page.reload()
        expect(page.locator("#left")).to_have_text("1 of 2 left here, 1 in all")
        press(page, "Enter")
        expect(page.locator("#work")).to_contain_text("A late answer.")
        press(page, "0", "Enter")
        expect(page.locator("#left")).to_have_text("Nothing is left to mark")
        saved(page)
    assert scores(room) == {"ivo": 1, "liv": 0}
