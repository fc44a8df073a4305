#nullable enable

namespace UnityMcpNative
{
    /// <summary>Each public API derives from this once. The bridge finds the subclasses by type, so it needs no reference to them.</summary>
    internal abstract class CommandSource
    {
        /// <summary>Whether code can add to these commands while it runs. It then calls <see cref="Catalogue.Invalidate"/>.</summary>
        public virtual bool TakesRegistrations => false;

        /// <summary>Whether the project's scripts add something to one of the built-in commands.</summary>
        public virtual bool IsExtendedByProject() => false;

        public abstract void Discover(Discovery discovery);
    }
}
