function (name, film) {
  const stage = document.querySelector(`.${name}`);
  if (!stage) return;
  stage.className = ""; // The same trace may be on the page twice.
  stage.innerHTML = `${film.board}
    <div style="display:flex;align-items:center;gap:.4em;max-width:34em">
      <button style="width:4.5em">Play</button>
      <button aria-label="One step back">&lt;</button>
      <button aria-label="One step on">&gt;</button>
      <input type="range" aria-label="Step" min="0" value="0" style="flex:1">
    </div>
    <div aria-live="polite" style="margin:.3em 0"></div>`;
  const [play, back, on] = stage.querySelectorAll("button");
  const slider = stage.querySelector("input");
  const cells = stage.querySelectorAll(".cell");
  const last = (slider.max = film.steps.length - 1);
  const focus = '<rect width="36" height="36" fill="none" stroke="#009e73" stroke-width="3"/>';
  const drawn = [];
  let timer = null;
  stage.querySelector("svg").style.cssText = "max-width:100%;height:auto";

  function show(step) {
    slider.value = step = Math.max(0, Math.min(step, last));
    const looks = [];
    for (const numbers of film.steps.slice(0, step + 1))
      for (let at = 2; at < numbers.length; at += 2) looks[numbers[at]] = numbers[at + 1];
    const [sentence, focused] = film.steps[step];
    cells.forEach((element, cell) => {
      const drawing = film.looks[looks[cell]] + (cell === focused ? focus : "");
      if (drawing !== drawn[cell]) element.innerHTML = drawn[cell] = drawing;
    });
    stage.lastElementChild.textContent = `${step} of ${last}. ${film.words[sentence]}`;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  }

  function advance() {
    show(slider.valueAsNumber + Math.ceil(last / 1200)); // A long search plays in a minute.
    if (slider.valueAsNumber === last || !stage.isConnected) pause();
  }

  play.onclick = () => {
    if (timer) return pause();
    if (slider.valueAsNumber === last) show(0);
    timer = setInterval(advance, Math.max(50, Math.min(400, 30000 / last)));
    play.textContent = "Pause";
  };
  back.onclick = () => (pause(), show(slider.valueAsNumber - 1));
  on.onclick = () => (pause(), show(slider.valueAsNumber + 1));
  slider.oninput = () => (pause(), show(slider.valueAsNumber));
  slider.onkeydown = (event) => event.stopPropagation(); // Jupyter has its own use for arrows.
  show(0);
}
