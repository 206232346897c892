// A click often puts something else under the pointer: the next hit, or the viewer with a brush. The
// second half of a double click must not act on that.

const DOUBLE_CLICK_MS = 500;
const SLACK_PIXELS = 4;

export function ignoreSecondClicks(): void {
  let first: MouseEvent | undefined;

  const onClick = (event: MouseEvent) => {
    if (event.detail <= 1) {
      const control = event.target instanceof Element ? event.target.closest("a, button") : null;
      first = control && !control.hasAttribute("data-repeats") ? event : undefined;
    } else if (first) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  // A press does not count its clicks, so it is judged by its time and place.
  const isSecondPress = ({ timeStamp, x, y }: PointerEvent) =>
    first !== undefined &&
    timeStamp - first.timeStamp < DOUBLE_CLICK_MS &&
    Math.hypot(x - first.x, y - first.y) < SLACK_PIXELS;

  addEventListener("click", onClick, true);
  // It would select the word that has come to lie there.
  addEventListener("mousedown", (event) => first && event.detail > 1 && event.preventDefault());
  addEventListener("pointerdown", (event) => isSecondPress(event) && event.stopPropagation(), true);
}
