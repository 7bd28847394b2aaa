// A classic script, which runs before office.js tells Excel to call the functions. A module could come too late,
// and a function that is not associated by then gives #VALUE!. In a browser there may be no office.js.
for (const id of ["GEDA", "GEDA.FORMULA", "GEDA.EXPLAIN", "GEDA.FX", "GEDA.ASK", "GEDA.OPENDATA"]) {
  if (!("CustomFunctions" in window)) break;
  CustomFunctions.associate(id, async (/** @type {any[]} */ ...args) => {
    const { FUNCTIONS } = await import("./index.js");
    return FUNCTIONS[id](...args);
  });
}
