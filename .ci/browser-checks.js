// Uses the report as a reader would, then replaces it with a line for each check. Run by .ci/browser.
"use strict";
{
  const [verdicts, errors] = [[], []];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("securitypolicyviolation", (event) => errors.push(event.blockedURI));

  const check = (name, holds) => verdicts.push(`${holds ? "ok" : "FAILED"}: ${name}`);
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const visibleRows = () => all("#runs tbody tr").filter((row) => row.checkVisibility());
  const type = (input, text) => {
    input.value = text;
    input.dispatchEvent(new Event("input"));
  };

  const checkLayout = () => {
    check("problems come first", one("section").id === "problems" && one("#problems").innerText.includes("two boxes"));
    check("the table opens with them", visibleRows()[0].innerText.includes("invalid"));
    check("the summary has each variant", ["bfs", "astar", "greedy"].every((it) => one("#summary").innerText.includes(it)));
    check("the cactus plot is drawn", one("#cactus svg").getBoundingClientRect().width > 500);
    check("each pair's plot has each level", all("#scatter svg").map((it) => it.querySelectorAll("circle").length).join() === "31,31,31");
    check("the page does not scroll sideways", document.documentElement.scrollWidth <= innerWidth);
    check("the page refers to no other file", all("[src], [href]:not([href^='#'])").length === 0);
  };

  const checkTable = () => {
    const heading = all("#runs th").find((it) => it.textContent === "moves");
    const column = () => visibleRows().map((row) => row.cells[heading.cellIndex].textContent).filter(Boolean).map(Number);
    const isSorted = (values) => values.length === 93 && values.every((it, at) => at === 0 || values[at - 1] <= it);
    heading.click();
    check("a click sorts by value", isSorted(column()));
    heading.click();
    check("a second click reverses", isSorted(column().reverse()));
    type(one("#filter"), "=1+1 ASTAR");
    check("the filter keeps rows with every word", visibleRows().length === 1);
    check("a title stays text", visibleRows()[0].innerText.includes("=1+1<script") && !window.injected);
  };

  const checkViewer = async () => {
    const colourAt = (column) => {
      const size = one("#board").width / 7;
      return one("#board").getContext("2d").getImageData((column + 0.5) * size, 1.5 * size, 1, 1).data.join();
    };
    const position = () => one("#position").value;
    visibleRows()[0].querySelector("button").click();
    const [player, floor, goal] = [1, 2, 5].map(colourAt);
    check("view opens that row's solution", position() === "step 0 of 3" && player !== floor);
    one("#next").click();
    check("a step moves the player", position() === "step 1 of 3: r" && colourAt(2) === player && colourAt(1) === floor);
    type(one("#step"), 3);
    check("the last step fills the goal", colourAt(4) === player && colourAt(5) !== goal);
    one("#board").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    check("an arrow key steps back", colourAt(3) === player && colourAt(5) === goal);
    one("#first").click();
    one("#play").click();
    await new Promise((resolve) => setTimeout(resolve, 2000));
    check("play runs to the end and stops", position() === "step 3 of 3: R" && one("#play").textContent === "Play");
  };

  addEventListener("load", async () => {
    try {
      checkLayout();
      checkTable();
      await checkViewer();
    } catch (error) {
      errors.push(error);
    }
    check(`no script failed ${errors}`, errors.length === 0);
    document.documentElement.textContent = ["", ...verdicts, "finished", ""].join("\n");
  });
}
