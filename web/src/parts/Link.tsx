import type { ComponentChildren } from "preact";
import { linkTo, type Route } from "../state/links";
import { journey, route } from "../state/route";

interface Props {
  to: Partial<Route>;
  /** What a plain click does, if not to visit `to`, or to begin its query. */
  onFollow?: () => void;
  class?: string;
  title?: string;
  "aria-label"?: string;
  "aria-current"?: boolean | "page";
  children: ComponentChildren;
}

/** A real link, for another tab. In this one it goes by the journey, which keeps the user's place. */
export function Link({ to, onFollow, children, ...rest }: Props) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (onFollow) onFollow();
    else if (to.query) journey.begin(to.query, to);
    else journey.visit(to);
  };
  return (
    <a href={linkTo({ ...route.value, open: undefined, ...to })} onClick={follow} {...rest}>
      {children}
    </a>
  );
}
