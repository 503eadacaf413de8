// Sorts and filters the table of runs.
"use strict";
{
  const body = document.querySelector("#runs tbody");
  const headings = [...document.querySelectorAll("#runs th")];
  const filter = document.getElementById("filter");
  const rows = [...body.rows].map((element) => {
    const cells = [...element.cells].map((cell) => cell.textContent);
    return { element, cells, text: cells.join(" ").toLowerCase() };
  });

  const applyFilter = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const row of rows) row.element.hidden = !words.every((word) => row.text.includes(word));
    const shown = rows.filter((row) => !row.element.hidden).length;
    document.getElementById("matches").value = `${shown} of ${rows.length} rows`;
  };

  const sortBy = (heading) => {
    const descending = heading.getAttribute("aria-sort") === "ascending";
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const compare = heading.classList.contains("n")
      ? (a, b) => parseFloat(a) - parseFloat(b)
      : new Intl.Collator("en", { numeric: true }).compare;
    rows.sort((first, second) => {
      const [a, b] = [first.cells[heading.cellIndex], second.cells[heading.cellIndex]];
      // Empty cells go last either way.
      if (a === "" || b === "") return (a === "") - (b === "");
      return descending ? compare(b, a) : compare(a, b);
    });
    body.replaceChildren(...rows.map((row) => row.element));
  };

  for (const heading of headings) {
    heading.tabIndex = 0;
    heading.onclick = () => sortBy(heading);
    heading.onkeydown = (event) => {
      if (event.key === "Enter") sortBy(heading);
    };
  }
  filter.oninput = applyFilter;
  applyFilter();
}
