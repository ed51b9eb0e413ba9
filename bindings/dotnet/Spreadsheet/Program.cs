// Fits Newton's law of cooling to a CSV file as Excel saves it. The arguments are the file and the culture that it was
// saved in, which decides the separator and the decimal mark: synthetic-cooling.csv de-DE
using System.Globalization;
using Microsoft.VisualBasic.FileIO;
using Zekit;

try
{
    if (args is not [string path, string culture])
    {
        throw new ArgumentException("Give a file, and the culture that it was saved in, such as de-DE.");
    }
    List<double[]> rows = Read(path, CultureInfo.GetCultureInfo(culture), "Time (min)", "Temperature (°C)");
    using var fit = new Fit("y = room + excess*exp(-t/tau)")
        .AddParameter("room")
        .AddParameter("excess")
        .AddParameter("tau", 0.1, 1000)
        .SetData("t", [.. rows.Select(row => row[0])])
        .SetData("y", [.. rows.Select(row => row[1])]);
    fit.Run();

    FitResult result = fit.GetResult();
    foreach (string name in new[] { "room", "excess", "tau" })
    {
        Console.WriteLine($"{name} = {result[name].Value:G6} +- {result[name].Error:G4}");
    }
    return 0;
}
catch (Exception failure)
    when (failure is ArgumentException or FormatException or IOException or MalformedLineException or ZekitException)
{
    Console.Error.WriteLine(failure.Message);
    return 1;
}

static List<double[]> Read(string path, CultureInfo culture, params string[] wanted)
{
    string separator = culture.TextInfo.ListSeparator;
    using var table = new TextFieldParser(path) { Delimiters = [separator] };
    string[] headings = [];
    while (!wanted.All(headings.Contains))
    {
        headings = table.ReadFields()
            ?? throw new FormatException($"No row has the headings {string.Join(separator, wanted)} in UTF-8.");
    }

    List<double[]> rows = [];
    while (table.ReadFields() is { } cells)
    {
        if (cells.Length != headings.Length)
        {
            throw new FormatException($"This row needs {headings.Length} cells: {string.Join(separator, cells)}");
        }
        string[] used = [.. wanted.Select(heading => cells[Array.IndexOf(headings, heading)])];
        // A fit refuses NaN, so leave out the rows with a gap.
        if (!used.Contains(""))
        {
            // By default, Parse takes the other culture's decimal mark for a thousands separator, and reads 1.5 as 15.
            rows.Add([.. used.Select(cell => double.Parse(cell, NumberStyles.Float, culture))]);
        }
    }
    return rows;
}
