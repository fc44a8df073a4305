using System;
using System.Runtime.CompilerServices;

namespace StandIn
{
    /// <summary>Thrown by a member that the stand-in declares, so that the package compiles, and does not imitate.</summary>
    public sealed class DeclaredOnlyException : NotSupportedException
    {
        public DeclaredOnlyException([CallerMemberName] string member = "") : base($"The stand-in Editor only declares '{member}'. Use a real Editor.") { }
    }
}
