#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor.Compilation;

namespace UnityMcpNative
{
    /// <summary>
    /// Searches the loaded scripts for commands and prompts. A faulty class is reported as a problem, and the
    /// other classes are still found.
    /// </summary>
    internal sealed class Discovery
    {
        private static HashSet<string>? runtimeAssemblies;

        private readonly Predicate<Type> covers;

        /// <param name="covers">Chooses the classes to search.</param>
        /// <param name="describes">If false, no schema is built, and a class whose schema is faulty is not noticed.</param>
        public Discovery(Predicate<Type> covers, bool describes)
        {
            this.covers = covers;
            Describes = describes;
        }

        public bool Describes { get; }
        public List<Command> Commands { get; } = new List<Command>();

        /// <summary>Each of <see cref="Commands"/> as JSON, if <see cref="Describes"/> is true.</summary>
        public List<string> Descriptions { get; } = new List<string>();

        public List<Prompt> Prompts { get; } = new List<Prompt>();
        public List<JObject> Problems { get; } = new List<JObject>();

        /// <summary>The messages of the problems that are listed but kept out of the Console.</summary>
        public HashSet<string>? Remarks { get; private set; }

        /// <summary>A source sets this if it asked the project's code for a description, which may differ next time.</summary>
        public bool DependsOnState { get; set; }

        /// <summary>Unity's own order is unspecified, and which of two duplicates wins must not change between reloads.</summary>
        public static List<Type> InStableOrder(IEnumerable<Type> types)
        {
            var sorted = new List<Type>();
            foreach (Type type in types)
                sorted.Add(type);
            if (sorted.Count > 1)
                sorted.Sort(Compare);
            return sorted;
        }

        public static void RequireEditorAssembly(Type type)
        {
            // Listing the assemblies is slow in a large project, so the ones that hold most tools are accepted by name.
            string name = type.Assembly.GetName().Name ?? "";
            if (name is "Assembly-CSharp-Editor" or "Assembly-CSharp-Editor-firstpass" || BuiltIn.Covers(type))
                return;

            runtimeAssemblies ??= new HashSet<string>(CompilationPipeline.GetAssemblies(AssembliesType.Editor)
                .Where(assembly => (assembly.flags & AssemblyFlags.EditorAssembly) == 0)
                .Select(assembly => assembly.name));
            if (runtimeAssemblies.Contains(name))
                throw new BridgeException("it is in a runtime assembly. Move it to an Editor folder or an Editor-only assembly definition.");
        }

        public bool Covers(Type type) => covers(type);

        /// <summary>Returns those of the types that this search covers, in a stable order.</summary>
        public List<Type> Among(IEnumerable<Type> types)
        {
            var covered = new List<Type>();
            foreach (Type type in types)
            {
                if (covers(type))
                    covered.Add(type);
            }

            return InStableOrder(covered);
        }

        /// <param name="source">The class that declares the command.</param>
        /// <param name="name">Gives the command's name.</param>
        /// <param name="build">Throws a <see cref="BridgeException"/> whose message can follow "X declares it, but".</param>
        public void Add(Type source, Func<string> name, Func<string, Command> build) => AddTo(Commands, source, name, known =>
        {
            Command command = build(known);
            if (Describes)
                Descriptions.Add(command.DescribeAsText());
            return command;
        });

        /// <summary>Adds a prompt in the way that <see cref="Add"/> adds a command.</summary>
        public void AddPrompt(Type source, Func<string> name, Func<string, Prompt> build) => AddTo(Prompts, source, name, build);

        public void AddProblem(Type source, string name, Exception failure)
        {
            Exception cause = Answers.CauseOf(failure);
            string message = cause is BridgeException ? cause.Message : $"loading it threw {cause.GetType().Name}: {cause.Message}";
            Problems.Add(new JObject { ["name"] = name, ["source"] = source.FullName, ["message"] = message });
        }

        /// <summary>Lists a problem without logging it, because it may be no fault. For example, code may register the class later.</summary>
        public void AddRemark(Type source, string message)
        {
            AddProblem(source, source.Name, new BridgeException(message));
            (Remarks ??= new HashSet<string>()).Add(message);
        }

        private static int Compare(Type one, Type other)
        {
            if (one.Assembly == other.Assembly)
                return string.CompareOrdinal(one.FullName, other.FullName);
            bool isBuiltIn = BuiltIn.Covers(one);
            if (isBuiltIn != BuiltIn.Covers(other))
                return isBuiltIn ? -1 : 1;
            return string.CompareOrdinal(one.Assembly.FullName, other.Assembly.FullName);
        }

        private void AddTo<T>(List<T> found, Type source, Func<string> name, Func<string, T> build)
        {
            string known = source.Name;
            try
            {
                known = name();
                RequireEditorAssembly(source);
                found.Add(build(known));
            }
            catch (Exception failure)
            {
                AddProblem(source, known, failure);
            }
        }
    }
}
