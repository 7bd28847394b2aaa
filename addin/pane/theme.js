/** Light or dark: as Office is, or else as the system is. */

/** @param {() => string | undefined} officeBackground like "#262626" */
export function followTheme(officeBackground) {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const green = /^#..(..)..$/.exec(officeBackground() ?? "")?.[1];
    const isDark = green ? parseInt(green, 16) < 128 : systemIsDark.matches;
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
  };
  apply();
  systemIsDark.addEventListener("change", apply);
  addEventListener("focus", apply); // Excel has no event for a change of theme
}
