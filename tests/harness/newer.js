// The calls of ExcelApi 1.15 to 1.18 that the add-in uses where it can. The office.js on npm predates them.
() => {
  const { requirements } = Office.context;
  const isSupported = requirements.isSetSupported.bind(requirements);
  const newer = { isSetSupported: (name, version) => name === "ExcelApi" || isSupported(name, version) };
  const context = Object.create(Office.context, { requirements: { value: newer } });
  window.Office = Object.create(Office, { context: { value: context } });

  const teach = (type, name) => {
    type.prototype[name[0].toLowerCase() + name.slice(1)] = function (...args) {
      return OfficeExtension.BatchApiHelper.invokeMethod(this, name, 1, args, 4, 0);
    };
  };
  teach(Excel.RangeAreas, "Select");
  teach(Excel.ChartSeries, "GetDimensionDataSourceString");
  teach(Excel.PivotTable, "GetDataSourceString");
};
