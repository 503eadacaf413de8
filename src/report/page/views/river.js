// A river between its banks. Everyone keeps one place on each bank, so the eye can follow them.

views.river = ({ setup: { kinds, seats, load, bans, moreBans } }, { data }) => {
  const [PAD, LINE, HEADING, RIVER] = [10, 32, 24, 96];
  const crossings = data ?? [];
  const isTimed = kinds.some((kind) => kind.time !== 1);
  const named = (kind, count) => (kind.count > 1 ? `${kind.name} ×${grouped(count)}` : kind.name);
  const party = (step) => kinds.flatMap((kind, at) => (crossings[step - 1][at] ? [named(kind, crossings[step - 1][at])] : [])).join(", ");
  const farAfter = (step) => kinds.map((_, at) => (
    crossings.slice(0, step).reduce((sum, aboard, number) => sum + (number % 2 ? -aboard[at] : aboard[at]), 0)
  ));
  const ruler = Object.assign(element("canvas").getContext("2d"), { font: "14px system-ui, sans-serif" });

  const arrange = (width) => {
    let [x, y] = [PAD, HEADING];
    const places = kinds.map((kind) => {
      const length = Math.min(ruler.measureText(named(kind, kind.count)).width + 20, width - 2 * PAD);
      if (x + length > width - PAD) [x, y] = [PAD, y + LINE];
      x += length + 6;
      return [x - length - 6, y, length];
    });
    const bank = y + LINE + 4;

    const paintBank = (pen, top, name, counts, arrived) => {
      pen.box(0, top, width, bank, "bank");
      pen.text(name, PAD, top + HEADING / 2, 13, "ink", { align: "left" });
      places.forEach(([x, y, length], at) => {
        if (counts[at] === 0) return;
        pen.box(x, top + y, length, LINE - 6, arrived?.[at] ? "placed" : "piece", 13);
        pen.text(named(kinds[at], counts[at]), x + length / 2, top + y + 14, 14, "onPiece", { width: length - 12 });
      });
    };
    const paint = (pen, step) => {
      const [far, isAcross, aboard] = [farAfter(step), step % 2 === 1, crossings[step - 1]];
      paintBank(pen, 0, "near bank", kinds.map((kind, at) => kind.count - far[at]), isAcross ? null : aboard);
      pen.box(0, bank, width, RIVER, "water");
      paintBank(pen, bank + RIVER, "far bank", far, isAcross ? aboard : null);
      const words = step > 0 ? `${isAcross ? "↓" : "↑"} ${party(step)}` : "boat";
      const [half, top] = [Math.min(ruler.measureText(words).width / 2 + 30, width / 2 - PAD), bank + (isAcross ? RIVER - 36 : 4)];
      const hull = [[-half, 0], [half, 0], [half - 16, 32], [16 - half, 32]];
      pen.shape("actor", 0, (path) => hull.forEach(([x, y]) => path.lineTo(width / 2 + x, top + y)));
      pen.text(words, width / 2, top + 17, 14, "onActor", { width: 2 * half - 36 });
    };
    return { width, height: 2 * bank + RIVER, paint };
  };

  const rowers = kinds.filter((kind) => kind.rows).map((kind) => kind.name);
  const rules = [
    `The boat seats ${seats}${load === null ? "" : ` and bears ${grouped(load)}`}.`,
    rowers.length < kinds.length && `Rowers: ${rowers.join(", ")}.`,
    isTimed && `Times: ${kinds.map((kind) => `${kind.name} ${kind.time}`).join(", ")}.`,
    bans.length > 0 && `Rules: ${bans.join("; ")}${moreBans ? `; and ${grouped(moreBans)} more` : ""}.`,
  ];
  const chip = (colour) => (pen, x, y) => pen.box(x, y + 0.2, 1, 0.6, colour, 0.3);
  return {
    pace: 0.8,
    note: rules.filter(Boolean).join(" "),
    key: [["traveller", chip("piece")], ["just landed", chip("placed")], ["the boat, and who came in it", chip("actor")]],
    words: (step) => `${party(step)} to the ${step % 2 ? "far" : "near"} bank`,
    layout: inPixels(260, arrange),
  };
};
