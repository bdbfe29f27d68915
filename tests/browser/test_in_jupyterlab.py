"""Quizzes, checks and playthings, used as a learner uses them. Run with: pytest -m browser tests/browser"""

import json
import os
import re
import shutil
import zipfile

import pytest

from react_course.practice import catalog

pytestmark = pytest.mark.browser


def press(output, name):
    output.get_by_role("button", name=name, exact=True).click()


def arrange(output, item, texts):
    for row, text in enumerate(texts):
        output.locator("select").nth(row).select_option(index=item.options.index(text) + 1)
    press(output, "Check")


def saved(home):
    return json.loads((home / "progress.json").read_bytes())


def test_multiple_choice(lab, home, expect):
    output, item = lab.run("choice"), catalog.find_question("99.who_observes")
    expect(output.locator(".jp-RenderedMarkdown")).to_contain_text("Who writes the Observation?")
    press(output, "ABCD"[item.options.index("The model")])
    expect(output).to_contain_text("has made the result up")
    assert saved(home)["quizzes"][item.id] == "tried"
    press(output, "ABCD"[item.options.index("The program")])
    expect(output).to_contain_text("✓ Right")
    assert saved(home)["quizzes"][item.id] == "passed"


def test_matching(lab, expect):
    output, item = lab.run("matching"), catalog.find_question("99.roles")
    press(output, "Check")
    expect(output).to_contain_text("Choose one for every row")
    arrange(output, item, ["names a tool", "plans the next step", "reports a result"])
    expect(output).to_contain_text("1 of 3 are right")
    arrange(output, item, ["plans the next step", "names a tool", "reports a result"])
    expect(output).to_contain_text("✓ Right")


def test_ordering(lab, expect):
    output, item = lab.run("ordering"), catalog.find_question("99.one_step")
    arrange(output, item, reversed(item.steps))
    expect(output).to_contain_text("must know which tool to run")
    arrange(output, item, item.steps)
    expect(output).to_contain_text("✓ Right")


def test_typed_blank(lab, expect):
    output = lab.run("blank")
    output.get_by_role("textbox").fill("observation")
    press(output, "Check")
    expect(output).to_contain_text("The program writes that one")
    output.get_by_role("textbox").fill("")
    output.get_by_role("textbox").press_sequentially(" “final  ANSWER” ")
    output.get_by_role("textbox").press("Enter")
    expect(output).to_contain_text("✓ Right")


def test_a_busy_kernel_marks_what_is_in_the_box(lab, expect):
    output = lab.run("blank")
    box = output.get_by_role("textbox")
    with lab.busy():
        box.press_sequentially("Final Answer")
        press(output, "Check")
    expect(output).to_contain_text("✓ Right: Final Answer")
    with lab.busy():
        box.fill("Final Answe")
        box.press_sequentially("r 2\n")
    expect(output).to_contain_text("✗ Not quite: Final Answer 2")


def test_quizzes_work_by_keyboard_and_leave_the_notebook_alone(lab, expect):
    cells, keyboard = lab.page.locator(".jp-Notebook .jp-Cell"), lab.page.keyboard
    before = cells.count()
    output, item = lab.run("ordering"), catalog.find_question("99.one_step")
    output.locator("select").first.focus()
    for key in ("d", "d", "Home", "ArrowDown"):
        keyboard.press(key)
    expect(output.locator("select").first).to_have_value("A")

    output = lab.run("ordering")
    output.locator("select").first.focus()
    for step in item.steps:
        keyboard.press("abcdef"[item.options.index(step)])
        keyboard.press("Tab")
    keyboard.press("Enter")
    expect(output).to_contain_text("✓ Right")

    output = lab.run("choice")
    output.get_by_role("button").first.focus()
    for key in ("a", "b", "x", "d", "d", "Tab", "Space"):
        keyboard.press(key)
    expect(output).to_contain_text(": B")
    assert cells.count() == before


def test_a_saved_notebook_on_a_new_kernel_says_to_run_the_cell(lab, home, other_tab, expect):
    expect(lab.run("choice").get_by_role("button").first).to_be_visible()
    lab.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    shutil.copy(home / "practice.ipynb", home / "saved.ipynb")  # still trusted, but with a kernel of its own
    other_tab.open("saved.ipynb", workspace="saved")
    widget = other_tab.cell("choice").locator(".jp-OutputArea-output.jupyter-widgets")
    expect(widget).to_contain_text("model not found")
    assert "model not found" not in other_tab.cell("choice").inner_text()
    in_its_place = "node => ['content', 'visibility'].map(name => getComputedStyle(node, '::before')[name])"
    assert widget.evaluate(in_its_place) == ['"Run this cell to use it."', "visible"]


def test_an_exercise_fails_and_then_passes(lab, home, expect):
    lab.run("answer")
    expect(lab.run("check")).to_contain_text("Not attempted")
    lab.run("answer", 'def tool_name(line): return line.split(":")[1]')
    expect(lab.run("check")).to_contain_text("The spaces around the name are still there")
    lab.run("answer", 'def tool_name(line): return line.split(":")[1].strip()')
    expect(lab.run("check")).to_contain_text("✓ Passed")
    assert saved(home)["exercises"]["99.tool_name"] == "passed"


def test_the_kernel_outlives_an_endless_loop(lab, expect):
    lab.run("answer", "def tool_name(line):\n while True:\n  try: print(line)\n  except: pass")
    expect(lab.run("check")).to_contain_text("did not finish")
    lab.run("answer", "def tool_name(line): return '<b>$1 and $2</b>'")
    expect(lab.run("check")).to_contain_text("<b>$1 and $2</b>")


def test_hints_unfold_one_at_a_time(lab, expect):
    output = lab.run("hint")
    for title in ("Hint 1", "Hint 2", "Hint 3"):
        expect(output.get_by_text("trims spaces")).to_be_hidden()
        output.get_by_text(title).click()
    expect(output.get_by_text("trims spaces")).to_be_visible()


def test_be_the_model(lab, expect):
    output = lab.run("be_the_model")
    for reply, response in [
        ("Action: prices\nAction Input: poha", "There is no tool called prices"),
        ("Action: price_lookup\nAction Input: poha", "60 rupees per kg"),
        ("Final Answer: 60 rupees", "Answered in 3 steps"),
    ]:
        expect(output.locator("textarea")).to_have_value("Thought: \nAction: \nAction Input: ")
        output.locator("textarea").fill(reply)
        press(output, "Send reply")
        expect(output).to_contain_text(response)
    press(output, "Start again")
    expect(output).not_to_contain_text("Answered")


def test_a_double_click_sends_one_reply(lab, expect):
    output = lab.run("be_the_model")
    with lab.busy():
        output.locator("textarea").fill("Action: price_lookup\nAction Input: poha")
        output.get_by_role("button", name="Send reply").dblclick()
        output.locator("textarea").fill("Final Answer: 60 rupees")
        press(output, "Send reply")
    expect(output).to_contain_text("Answered in 2 steps")


def test_enter_twice_asks_once(lab, expect):
    source = "ask_box(lambda messages: f'Final Answer: reply {next(numbers)}.', offline=True)"
    output = lab.run("ask_box", f"numbers = iter(range(1, 9)); {source}")
    output.get_by_label("Question").fill("")
    output.get_by_label("Question").press_sequentially("Hello?\n\nStill there?\n")
    expect(output).to_contain_text("Still there?")
    expect(output).to_contain_text("reply 2.")
    expect(output).not_to_contain_text("reply 3.")


def test_the_ask_box_uses_its_home_and_keeps_the_conversation(lab, expect):
    replies = [
        'Action: get_weather\nAction Input: {"city": "home"}',
        "Final Answer: Mild.",
        "Final Answer: Wet.",
    ]
    output = lab.run("ask_box", f"ask_box(ScriptedModel({replies!r}), offline=True)")
    output.get_by_label("Home").fill("Leeds")
    output.get_by_label("Question").fill("")
    output.get_by_label("Question").press_sequentially("Is it cold?\nAnd on Sunday?\n")
    expect(output).to_contain_text(re.compile("Earlier.*Is it cold.*Leeds, .*And on Sunday", re.S))
    press(output, "New conversation")
    expect(output).not_to_contain_text("Is it cold?")


def test_saved_work_can_be_downloaded(lab):
    with lab.page.expect_download() as download:
        lab.run("answer", "save_work()").get_by_role("link").click()
    assert "progress.json" in zipfile.ZipFile(download.value.path()).namelist()


def test_step_through(lab, expect):
    output = lab.run("step_through")
    expect(output).to_contain_text("Question: What is 6 * 7?")
    expect(output).not_to_contain_text("Observation: 42")
    press(output, "Next")
    expect(output).to_contain_text("Observation: 42")


def test_parser_playground(lab, expect):
    output = lab.run("parser_playground")
    output.locator("select").select_option(label="No labels at all")
    expect(output).to_contain_text("FormatError")
    output.locator("textarea").fill("Action: search\nAction Input: <i>Oslo</i>")
    expect(output.locator(".react-card")).to_contain_text("'<i>Oslo</i>'")


def test_safeguard_switches(lab, expect):
    output = lab.run("safeguard_switches")
    expect(output).to_contain_text("Final Answer: poha costs 60")
    output.get_by_label("Stop sequence").uncheck()
    output.get_by_label("Cut at Observation").uncheck()
    expect(output).to_contain_text("Final Answer: poha costs 5")
    output.locator("select").select_option(label="The model repeats itself")
    expect(output).to_contain_text("repeated_action")
    expect(output.get_by_role("checkbox").first).to_be_checked()


def test_my_parts_says_what_falls_back(lab, expect):
    expect(lab.run("my_parts")).to_contain_text("0 of 3 parts are your own")


def test_progress_links_to_what_is_next(lab, expect):
    first = catalog.exercises("01")[0].id
    lab.run("answer", f'check("{first}", lambda *anything: None)')
    output = lab.run("progress")
    expect(output.get_by_title(f"{first}: tried")).to_be_visible()
    expect(output.get_by_role("link")).to_contain_text("lesson 01")


def test_a_quiz_can_be_read_before_it_is_run(other_tab, expect):
    other_tab.open("unrun.ipynb", workspace="other")  # untrusted, as a committed lesson first opens
    cell = other_tab.page.locator(".jp-CodeCell", has_text='quiz("04.').first
    expect(cell.locator(".jp-RenderedMarkdown")).to_contain_text("Quiz.")
    expect(cell).to_contain_text("Run this cell to answer.")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no login shells")
def test_the_terminal_keeps_the_path_when_jupyters_output_goes_to_a_file(open_lab):
    ask_the_terminal = """async () => {
        const terminal = await jupyterapp.serviceManager.terminals.startNew();
        let shown = "";
        return new Promise(resolve => {
            terminal.messageReceived.connect((_, message) => {
                if ((shown += message.content).includes("end42")) resolve(shown);
            });
            terminal.send({type: "stdin", content: ["echo $PATH end$((6 * 7))\\n"]});
        });
    }"""
    assert "the-course-bin" in open_lab.page.evaluate(ask_the_terminal)
