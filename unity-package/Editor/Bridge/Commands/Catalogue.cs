#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>Holds the commands that this script domain has published to the server.</summary>
    internal sealed class Catalogue
    {
        private static int latestVersion;

        private readonly int version = Volatile.Read(ref latestVersion);

        /// <summary>Built-in commands come first, because a later command replaces an earlier one with the same name.</summary>
        private readonly List<CatalogueSection> sections = new List<CatalogueSection>();

        /// <summary>The server's reply. It is parsed only when there is a problem to log or a command to run.</summary>
        private string verdict = "";

        private Dictionary<string, CatalogueSection.Entry>? accepted;

        /// <summary>Whether any code has registered a command in this domain.</summary>
        public static bool HasRegistrations => Volatile.Read(ref latestVersion) != 0;

        public bool IsCurrent => version == Volatile.Read(ref latestVersion);

        /// <summary>Formatting an enum would have Mono compile about 20 methods after each reload.</summary>
        private static string PlatformName => Application.platform switch
        {
            RuntimePlatform.WindowsEditor => nameof(RuntimePlatform.WindowsEditor),
            RuntimePlatform.OSXEditor => nameof(RuntimePlatform.OSXEditor),
            RuntimePlatform.LinuxEditor => nameof(RuntimePlatform.LinuxEditor),
            var other => other.ToString(),
        };

        public Command this[string name] => (accepted ??= ListAccepted())[name].Command;

        /// <summary>Makes the pump publish the catalogue again, because the commands have changed. It is safe to call on any thread.</summary>
        public static void Invalidate()
        {
            Interlocked.Increment(ref latestVersion);
            UnityInternals.SignalTick?.Invoke();
        }

        public static Catalogue Publish(NativeServer server, uint generation)
        {
            // The catalogue is created first, so that a handler which is registered during discovery marks it as outdated.
            var catalogue = new Catalogue();
            List<Type> sources = Discovery.InStableOrder(TypeCache.GetTypesDerivedFrom<CommandSource>());
            CatalogueStore.ReadFileOnce();
            catalogue.AddSections(sources, isBuiltIn: true);
            CatalogueStore.WriteFileIfOutdated();
            catalogue.AddSections(sources, isBuiltIn: false);
            catalogue.verdict = server.Publish(catalogue.Describe(generation));
            bool isFaultless = catalogue.verdict.EndsWith(",\"problems\":[]}", StringComparison.Ordinal);
            ConsoleNotices.IfNew(nameof(Catalogue), isFaultless ? "" : catalogue.ListProblems(), ConsoleNotices.Warn);
            return catalogue;
        }

        private static string DescribeEditor() => new JsonText()
            .Add("unity_version", Application.unityVersion)
            .Add("product_name", Application.productName)
            .Add("platform", PlatformName)
            .Add("is_batch_mode", Application.isBatchMode)
            .Add("can_wake", UnityInternals.SignalTick != null)
            .Add("program", EditorApplication.applicationPath)
            .Add("log", Application.consoleLogPath)
            .ToString();

        private void AddSections(List<Type> sources, bool isBuiltIn)
        {
            foreach (Type source in sources)
                sections.Add(new CatalogueSection((CommandSource)Activator.CreateInstance(source)!, isBuiltIn));
        }

        /// <summary>Returns the request in pieces, because the commands are long, and joining them would copy them many times.</summary>
        private List<string> Describe(uint generation)
        {
            var pieces = new List<string> { "{\"generation\":", generation.ToString(CultureInfo.InvariantCulture), ",\"editor\":", DescribeEditor() };
            AddList(pieces, "commands", section => section.Commands);
            AddList(pieces, "prompts", section => section.Prompts);
            AddList(pieces, "problems", section => section.Problems);
            pieces.Add("}");
            return pieces;
        }

        private void AddList(List<string> pieces, string name, Func<CatalogueSection, string> itemsOf)
        {
            pieces.Add(",\"" + name + "\":[");
            string separator = "";
            foreach (CatalogueSection section in sections)
            {
                if (itemsOf(section) is not { Length: > 0 } items)
                    continue;
                pieces.Add(separator);
                pieces.Add(items);
                separator = ",";
            }

            pieces.Add("]");
        }

        private string ListProblems() => string.Join("\n", Json.ParseOwn(verdict)["problems"]!
            .Where(problem => !sections.Exists(section => section.Remarks?.Contains(problem.Value<string>("message")!) == true))
            .Select(problem => $"{problem["source"]} declares '{problem["name"]}', but {problem["message"]}"));

        private Dictionary<string, CatalogueSection.Entry> ListAccepted()
        {
            var all = new List<CatalogueSection.Entry>();
            foreach (CatalogueSection section in sections)
                all.AddRange(section.Entries());

            var byName = new Dictionary<string, CatalogueSection.Entry>();
            foreach (var position in Json.ParseOwn(verdict)["accepted"]!)
                byName[all[(int)position].Name] = all[(int)position];
            return byName;
        }
    }
}
