using System.Runtime.CompilerServices;

public static class SelftestTraced
{
    // With Release code optimization, a method this small could otherwise be inlined.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Twice(int number) => number * 2;
}
