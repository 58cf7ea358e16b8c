// The Change tab.

/** @param {HTMLElement} element @param {MenuHost} studio */
export function mountMenus(element, studio) {
  studio.onChecked(({ is_sound: isSound }) => element.replaceChildren(isSound ? "" : "The text has a mistake."));
}
