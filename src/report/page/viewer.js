// Steps through a solution on its board. films.rs describes the data.
"use strict";
if (document.getElementById("board")) {
  const [choice, slider, position, canvas, playButton] =
    ["film", "step", "position", "board", "play"].map((id) => document.getElementById(id));
  const films = JSON.parse(document.getElementById("films").textContent);
  const pen = canvas.getContext("2d");

  const FLOOR = "#f1ede4";
  const GROUND = { Outside: "#fff", Wall: "#56616e" };
  const MARK = { Goal: "#009e73", Piece: "#e6b450", PieceOnGoal: "#5cc4a4", Actor: "#0072b2", Trail: "#8cc6ec" };
  // The radius of the looks that are round, as a share of a square.
  const RADIUS = { Goal: 0.16, Actor: 0.36 };
  // Below this many pixels a square is one colour, without shape or text.
  const SMALLEST_SHAPE = 8;
  // A long solution plays several steps a tick, so that it ends within about half a minute.
  const TICK_MS = 120;
  const MOST_TICKS = 250;

  let film, start, painted, size, timer;

  const paint = (square, [look, text]) => {
    const [x, y] = [(square % film.width) * size, Math.floor(square / film.width) * size];
    const [middleX, middleY] = [x + size / 2, y + size / 2];
    const tiny = size < SMALLEST_SHAPE;
    pen.fillStyle = GROUND[look] ?? (tiny ? MARK[look] : null) ?? FLOOR;
    pen.fillRect(x, y, size, size);
    if (tiny) return;
    if (look in MARK) {
      pen.fillStyle = MARK[look];
      pen.beginPath();
      if (look in RADIUS && !text) pen.arc(middleX, middleY, size * RADIUS[look], 0, 2 * Math.PI);
      else pen.roundRect(x + size * 0.07, y + size * 0.07, size * 0.86, size * 0.86, size * 0.14);
      pen.fill();
    }
    pen.fillStyle = ["Wall", "Actor", "Goal"].includes(look) ? "#fff" : "#1c2530";
    pen.fillText(text, middleX, middleY, size * 0.8);
  };

  const show = (wanted) => {
    const last = film.labels.length;
    const step = Math.max(0, Math.min(wanted, last));
    const board = start.slice();
    for (const changes of film.changes.slice(0, step)) {
      for (let at = 0; at < changes.length; at += 2) board[changes[at]] = changes[at + 1];
    }
    board.forEach((tile, square) => {
      if (painted?.[square] !== tile) paint(square, film.palette[tile]);
    });
    painted = board;
    slider.value = step;
    position.value = `step ${step} of ${last}` + (step > 0 ? `: ${film.labels[step - 1]}` : "");
    if (step === last) pause();
  };

  const pause = () => {
    clearInterval(timer);
    timer = undefined;
    playButton.textContent = "Play";
  };

  const play = () => {
    if (slider.value === slider.max) show(0);
    const stride = Math.ceil(film.labels.length / MOST_TICKS);
    timer = setInterval(() => show(slider.valueAsNumber + stride), TICK_MS);
    playButton.textContent = "Pause";
  };

  const goTo = (step) => {
    pause();
    show(step);
  };

  const load = () => {
    film = films[choice.value];
    const stretches = [];
    for (let at = 0; at < film.board.length; at += 2) {
      stretches.push(Array(film.board[at + 1]).fill(film.board[at]));
    }
    start = Uint32Array.from(stretches.flat());
    const height = Math.ceil(start.length / film.width);
    // The canvas has twice the pixels that it shows, to stay sharp.
    size = Math.max(1, Math.floor(2 * Math.min(40, 1000 / film.width, 480 / height)));
    [canvas.width, canvas.height] = [film.width * size, height * size];
    canvas.style.width = `${canvas.width / 2}px`;
    Object.assign(pen, { font: `${size * 0.4}px sans-serif`, textAlign: "center", textBaseline: "middle" });
    painted = undefined;
    slider.max = film.labels.length;
    goTo(0);
  };

  const options = new Map();
  for (const button of document.querySelectorAll("#runs button")) {
    const [, file, index, title, variant] = [...button.closest("tr").cells].map((cell) => cell.textContent);
    const name = `${file} #${index} ${title} · ${variant}`;
    const key = `${button.value} ${name}`;
    if (!options.has(key)) options.set(key, choice.appendChild(new Option(name, button.value)));
    button.onclick = () => {
      options.get(key).selected = true;
      load();
      document.getElementById("viewer").scrollIntoView();
      canvas.focus({ preventScroll: true });
    };
  }

  const targets = {
    first: () => 0,
    back: () => slider.valueAsNumber - 1,
    next: () => slider.valueAsNumber + 1,
    last: () => Infinity,
  };
  for (const [id, target] of Object.entries(targets)) {
    document.getElementById(id).onclick = () => goTo(target());
  }
  canvas.onkeydown = (event) => {
    const target = targets[{ Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" }[event.key]];
    if (!target) return;
    event.preventDefault();
    goTo(target());
  };
  playButton.onclick = () => (timer ? pause() : play());
  slider.oninput = () => goTo(slider.valueAsNumber);
  choice.onchange = load;
  if (options.size > 0) load();
}
