// Sorts and filters the table of runs. Only its first rows are in the document until more are asked for.

{
  const ROWS_AT_ONCE = 300;
  const [body, frame, more] = ["tbody", ".scroll", "#more"].map((it) => document.querySelector(`#runs ${it}`));
  const runs = instances.flatMap((instance) => instance.runs);

  const columns = [
    { name: "file", value: (run) => run.instance.file },
    { name: "index", decimals: 0, value: (run) => run.instance.index },
    { name: "title", value: (run) => run.instance.title },
    { name: "variant", value: (run) => table.variants[run.variant] },
    { name: "status", value: (run) => run.result },
    ...table.columns.map(([name, decimals], at) => ({ name, decimals, value: (run) => run.cells[at] })),
  ]
    .map((column) => ({ ...column, isNumeric: typeof column.decimals === "number" }))
    .filter(({ name, value }) => runs.some((run) => (name === "repeat" ? value(run) > 1 : (value(run) ?? "") !== "")));

  const textOf = (column, run) => {
    const value = column.value(run) ?? "";
    return typeof value === "number" && column.decimals ? value.toFixed(column.decimals) : String(value);
  };
  const rowOf = (run) => {
    const { id, board, runs } = run.instance;
    const href = `#viewer?instance=${id}&run=${runs.indexOf(run)}`;
    const link = board ? element("a", { href }, run.steps ? "play" : "board") : "";
    const cells = columns.map((column) => element("td", { className: column.isNumeric ? "n" : "" }, textOf(column, run)));
    const className = ["wrong", "crashed", "invalid"].includes(run.result) ? "problem" : "";
    return element("tr", { className }, element("td", {}, link), ...cells);
  };

  let matches = [];
  const showMore = () => {
    body.append(...matches.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(rowOf));
    more.hidden = body.rows.length === matches.length;
  };
  more.onclick = showMore;
  frame.onscroll = () => frame.scrollTop + 2 * frame.clientHeight > frame.scrollHeight && showMore();

  const sortBy = (column, isDescending) => {
    const compare = column.isNumeric
      ? (a, b) => parseFloat(a) - parseFloat(b)
      : new Intl.Collator("en", { numeric: true }).compare;
    matches.sort((first, second) => {
      const [a, b] = [column.value(first) ?? "", column.value(second) ?? ""];
      // Empty cells go last either way.
      if (a === "" || b === "") return (a === "") - (b === "");
      return isDescending ? compare(b, a) : compare(a, b);
    });
  };

  for (const column of columns) {
    const onclick = () => {
      const order = column.heading.ariaSort === "ascending" ? "descending" : "ascending";
      remember("runs", { ...chosen.runs, sort: column.name, order });
      sections.get("runs")(chosen.runs);
    };
    column.heading = element("th", { className: column.isNumeric ? "n" : "" }, element("button", { onclick }, column.name));
  }
  document.querySelector("#runs thead tr").append(element("th"), ...columns.map((column) => column.heading));

  bindFilters("runs", ({ family, variant, status, words, sort, order }) => {
    const hasWords = wordTest(words);
    const names = (run) => `${table.variants[run.variant]} ${run.result} ${run.instance.family}`.toLowerCase();
    matches = runs.filter((run) => (!family || run.instance.family === family) && (!status || run.result === status)
      && (!variant || run.variant === Number(variant)) && hasWords(run.instance, names(run)));
    for (const column of columns) {
      column.heading.ariaSort = column.name === sort ? order : null;
      if (column.name === sort) sortBy(column, order === "descending");
    }
    body.replaceChildren();
    showMore();
    frame.scrollTop = 0;
    document.querySelector("#runs output").value = `${grouped(matches.length)} of ${grouped(runs.length)} rows`;
  });
}
