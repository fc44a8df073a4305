#nullable enable
using System;

namespace MCPForUnity.Editor.Tools
{
    /// <summary>Makes a class an MCP tool. It needs either a <c>public static HandleCommand</c> method, or methods that have <see cref="ToolActionAttribute"/>.</summary>
    [AttributeUsage(AttributeTargets.Class, AllowMultiple = false)]
    public class McpForUnityToolAttribute : Attribute
    {
        public McpForUnityToolAttribute() { }

        public McpForUnityToolAttribute(string? name = null) => Name = name;

        /// <summary>The tool's name. If it is not set, the class's name is used in snake_case.</summary>
        public string? Name { get; set; }

        /// <summary>Another name for <see cref="Name"/>.</summary>
        public string? CommandName { get => Name; set => Name = value; }

        /// <summary>Tells the agent what the tool does and when to use it.</summary>
        public string? Description { get; set; }

        /// <summary>This flag is listed with the tool. It does not change the reply.</summary>
        public bool StructuredOutput { get; set; } = true;

        /// <summary>If false, the tool is off until the user switches it on.</summary>
        public bool AutoRegister { get; set; } = true;

        /// <summary>The tool's group. A client can add a whole group to its tool list, or remove one.</summary>
        public string Group { get; set; } = "core";

        /// <summary>If true, the server calls the handler again for as long as it answers "pending".</summary>
        public bool RequiresPolling { get; set; }

        /// <summary>The <c>action</c> argument that the server sends when it polls. It is sent exactly as written.</summary>
        public string PollAction { get; set; } = "status";

        /// <summary>How many seconds the server keeps polling. 0 means 600.</summary>
        public int MaxPollSeconds { get; set; }

        /// <summary>Promises that the tool changes nothing. Only such tools run in read-only mode.</summary>
        public bool ReadOnly { get; set; }

        /// <summary>The values of <c>action</c> that change nothing, separated by spaces.</summary>
        public string? ReadOnlyActions { get; set; }

        /// <summary>
        /// The actions that Undo reverts completely and that finish in one tick, or "*" for all. Atomic batches
        /// allow these actions.
        /// </summary>
        public string? UndoableActions { get; set; }

        /// <summary>
        /// The actions that are called again with the same arguments while they answer "pending", or "*" for
        /// all. <c>McpJob</c> holds their state.
        /// </summary>
        public string? PolledActions { get; set; }

        /// <summary>
        /// The actions that do not wait for a refresh or a compile, or "*" for all. Use it for an action that stops something.
        /// </summary>
        public string? UrgentActions { get; set; }

        /// <summary>
        /// If false, the tool is left out of the tool list, so it uses none of the agent's context until the
        /// agent looks for it. It can always be called.
        /// </summary>
        public bool Listed { get; set; } = true;

        /// <summary>Set this if the tool runs code that the caller supplies. The tool is then refused while code execution is off.</summary>
        public bool RunsCode { get; set; }

        /// <summary>
        /// The name of an object in which the caller may also put the arguments of an action. If the action has a parameter of
        /// that name, it gets the members that are not its arguments.
        /// </summary>
        public string? NestedArguments { get; set; }
    }
}
