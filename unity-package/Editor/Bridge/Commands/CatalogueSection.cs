#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>
    /// What one API declares, either in the package or in the project. Its description is kept across reloads for as long as the
    /// code is the same, and a command's handler is then built only when it is called.
    /// </summary>
    internal sealed class CatalogueSection
    {
        private readonly CommandSource source;
        private readonly bool isBuiltIn;
        private readonly string key;

        /// <summary>The commands of a section whose description cannot be kept.</summary>
        private List<Command>? unsaved;

        /// <summary>The name, kind and class of each command, as a JSON array.</summary>
        private string index = "";

        public CatalogueSection(CommandSource source, bool isBuiltIn)
        {
            this.source = source;
            this.isBuiltIn = isBuiltIn;
            key = source.GetType().Name + (isBuiltIn ? ".Package." : ".Project.");
            if (HasRegistrations || !TryLoad())
                Discover();
        }

        /// <summary>JSON objects with commas between them, as are <see cref="Prompts"/> and <see cref="Problems"/>.</summary>
        public string Commands { get; private set; } = "";

        public string Prompts { get; private set; } = "";
        public string Problems { get; private set; } = "";

        /// <summary>See <see cref="Discovery.Remarks"/>.</summary>
        public HashSet<string>? Remarks { get; private set; }

        private bool HasRegistrations => source.TakesRegistrations && Catalogue.HasRegistrations;

        /// <summary>Lists each command's name with a function that gives the command, in the order of <see cref="Commands"/>.</summary>
        public IEnumerable<Entry> Entries()
        {
            if (unsaved != null)
                return unsaved.ConvertAll(command => new Entry(command.Name, () => command));
            return Json.ParseOwn(index).Select(saved => new Entry((string)saved[0]!, () => Build((string)saved[0]!, (string)saved[1]!, (string)saved[2]!)));
        }

        private Command Build(string name, string kind, string className)
        {
            var found = new Discovery(type => type.AssemblyQualifiedName == className, describes: false);
            source.Discover(found);
            return found.Commands.FindLast(command => command.Name == name && command.Kind == kind)
                ?? throw new BridgeException($"'{name}' cannot be run, because {(found.Problems.Count > 0 ? found.Problems[0]["message"] : "its class is gone.")}");
        }

        private string Saved(string part) => CatalogueStore.Get(key + part);

        private void Save(string part, string text) => CatalogueStore.Set(key + part, text, outlastsEditor: isBuiltIn);

        private bool TryLoad()
        {
            if (Saved("Code") != CodeVersions.OfEverything)
            {
                if (!isBuiltIn || Saved("PackageCode") != CodeVersions.OfPackage || source.IsExtendedByProject())
                    return false;

                // Every edit of a script comes this way, so it does not rewrite the file.
                CatalogueStore.Set(key + "Code", CodeVersions.OfEverything, outlastsEditor: false);
            }

            Commands = Saved(nameof(Commands));
            Prompts = Saved(nameof(Prompts));
            index = Saved("Index");
            return true;
        }

        private void Discover()
        {
            var found = new Discovery(type => BuiltIn.Covers(type) == isBuiltIn, describes: true);
            source.Discover(found);
            Commands = string.Join(",", found.Descriptions.ToArray());
            Prompts = string.Join(",", found.Prompts.ConvertAll(prompt => Json.Write(prompt.Describe())).ToArray());
            Problems = string.Join(",", found.Problems.ConvertAll(Json.Write).ToArray());
            Remarks = found.Remarks;

            // A problem may have a cause outside the code, such as a constructor that throws, so it is looked for again.
            if (HasRegistrations || found.DependsOnState || found.Problems.Count > 0)
            {
                unsaved = found.Commands;
                return;
            }

            index = "[" + string.Join(",", found.Commands.ConvertAll(IndexEntry).ToArray()) + "]";
            Save(nameof(Commands), Commands);
            Save(nameof(Prompts), Prompts);
            Save("Index", index);
            Save("Code", CodeVersions.OfEverything);
            if (!isBuiltIn)
                return;

            CodeVersions.FindDependencies();
            Save("PackageCode", source.IsExtendedByProject() ? "" : CodeVersions.OfPackage);
        }

        private static string IndexEntry(Command command) => Json.Write(new JArray(command.Name, command.Kind, command.Source.AssemblyQualifiedName!));

        public sealed class Entry
        {
            private readonly Func<Command> build;
            private Command? command;

            public Entry(string name, Func<Command> build) => (Name, this.build) = (name, build);

            public string Name { get; }
            public Command Command => command ??= build();
        }
    }
}
