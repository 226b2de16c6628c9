// A row of tabs, worked by pointer or by the arrow keys.

import { part } from "./dom.js";

/**
 * Gives a function that selects a tab by its id.
 * @param {string} id the tab list's
 * @param {(tab: string) => void} [onSelect]
 */
export function makeTabs(id, onSelect) {
  const tabs = [...part(id).querySelectorAll("button")];
  const panels = tabs.map((tab) => part(tab.getAttribute("aria-controls") ?? ""));

  /** @param {string} wanted */
  function mark(wanted) {
    tabs.forEach((tab, index) => {
      tab.ariaSelected = String(tab.id === wanted);
      tab.tabIndex = tab.id === wanted ? 0 : -1;
      panels[index].hidden = tab.id !== wanted;
    });
  }

  /** @param {HTMLButtonElement} tab */
  function choose(tab) {
    mark(tab.id);
    onSelect?.(tab.id);
  }

  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => choose(tab));
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      const next = to === undefined ? undefined : tabs.at(to);
      if (!next) return;
      event.preventDefault();
      next.focus();
      choose(next);
    });
  });
  mark(tabs[0].id);
  return mark;
}
