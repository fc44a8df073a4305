#nullable enable
using System;

namespace MCPForUnity.Editor.Tools
{
    /// <summary>
    /// Makes a static method one action of a tool. The caller chooses it with the argument <c>action</c>, and the method's
    /// parameters are its other arguments. A parameter is required unless it has a default value.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method, AllowMultiple = false)]
    public sealed class ToolActionAttribute : Attribute
    {
        /// <summary>Declares an action of the tool whose class holds the method.</summary>
        public ToolActionAttribute(string name) => Name = name;

        /// <summary>Declares an action of a tool in another class, which may be in another assembly.</summary>
        public ToolActionAttribute(Type tool, string name) => (Tool, Name) = (tool, name);

        /// <summary>The class that has <see cref="McpForUnityToolAttribute"/>, or null for the method's own class.</summary>
        public Type? Tool { get; }

        /// <summary>The value of <c>action</c> that runs the method.</summary>
        public string Name { get; }

        /// <summary>Tells the agent what the action does. It becomes part of the description of <c>action</c>.</summary>
        public string? Description { get; set; }

        /// <summary>A promise that the action changes nothing, so that it may run in read-only mode.</summary>
        public bool ReadOnly { get; set; }

        /// <summary>A promise that the action ends in one tick and that Undo takes all of it back, so that an atomic batch may run it.</summary>
        public bool Undoable { get; set; }

        /// <summary>The method is called again with the same arguments for as long as it answers "pending". <c>McpJob</c> keeps its state.</summary>
        public bool Polled { get; set; }

        /// <summary>The action does not wait for a refresh or a compile. Use this for an action that stops something.</summary>
        public bool Urgent { get; set; }

        /// <summary>If false, the tool list leaves out the action and the arguments that only it takes. It can always be called.</summary>
        public bool Listed { get; set; } = true;
    }
}
