// Runs each public method of each class whose name ends in Tests, or those whose names contain the argument.
using System.Reflection;
using Zekit.Tests;

int passed = 0, failed = 0, skipped = 0;
IEnumerable<MethodInfo> tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
foreach (MethodInfo test in tests)
{
    string name = $"{test.DeclaringType!.Name}.{test.Name}";
    if (!args.All(name.Contains))
    {
        continue;
    }
    try
    {
        await (test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null) as Task ?? Task.CompletedTask);
        passed++;
    }
    catch (SkipException skip) when (Environment.GetEnvironmentVariable("CI") != "true")
    {
        Console.WriteLine($"not run: {name} {skip.Message}");
        skipped++;
    }
    catch (Exception failure)
    {
        Console.WriteLine($"FAILED: {name}\n{failure}");
        failed++;
    }
}
Console.WriteLine($"{passed} passed, {failed} failed, {skipped} skipped");
return failed == 0 && passed > 0 ? 0 : 1;
