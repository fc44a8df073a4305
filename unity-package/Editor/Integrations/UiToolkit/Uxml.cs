#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Xml;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>The text of a UXML file that is well-formed. A change to it keeps every other character.</summary>
    internal sealed class Uxml
    {
        /// <summary>Unity's importer recurses, and a stack overflow would end the Editor.</summary>
        private const int MaxDepth = 200;

        private static readonly Regex LineEnd = new Regex(@"\r\n?|\n");

        private readonly string text;
        private readonly List<string> styleSources = new List<string>();
        private string rootName = "";

        /// <summary>Where the root's first child starts that is no style or template, or else the root's end tag.</summary>
        private int? contentStart;

        /// <summary>Where the root starts, if it closes itself.</summary>
        private int emptyRootStart;

        /// <param name="text">The whole file.</param>
        /// <param name="origin">Names the text in a refusal.</param>
        public Uxml(string text, string origin)
        {
            this.text = text;
            try
            {
                Parse(origin);
            }
            catch (XmlException fault)
            {
                throw Refusals.Invalid($"{origin} is not well-formed XML, so nothing was written: {Resolver.Shortened(fault.Message)}");
            }
        }

        /// <summary>Unity finds a sheet by the GUID in its address, or else by a path from the project or from this file.</summary>
        public bool Links(string sheet, string guid, string ownPath) => styleSources.Exists(source =>
        {
            if (Regex.Match(source, @"[?&]guid=(\w+)") is { Success: true } named && UnityEditor.AssetDatabase.GUIDToAssetPath(named.Groups[1].Value).Length > 0)
                return named.Groups[1].Value.Equals(guid, StringComparison.OrdinalIgnoreCase);

            string address = Regex.Replace(source, "^project:(//database)?", "");
            return Uri.TryCreate(new Uri("http://project/" + Escaped(ownPath)), address, out Uri? full) && Uri.UnescapeDataString(full.AbsolutePath).Equals("/" + sheet, StringComparison.OrdinalIgnoreCase);
        });

        /// <summary>Adds the sheet after those that are there, so that its rules win. The address is the UI Builder's, which survives a move.</summary>
        public string WithStyle(string sheet, string guid, long fileId)
        {
            string tag = FormattableString.Invariant(
                $"<Style src=\"project://database/{Escaped(sheet)}?fileID={fileId}&amp;guid={guid}&amp;type=3#{Uri.EscapeDataString(Path.GetFileNameWithoutExtension(sheet))}\" />");
            string lineEnd = LineEnd.Match(text) is { Success: true } found ? found.Value : "\n";
            if (contentStart is not { } at)
            {
                Match root = new Regex(@"\G(?:[^""'/]|""[^""]*""|'[^']*')*").Match(text, emptyRootStart);
                return $"{text.Substring(0, emptyRootStart)}{root.Value.TrimEnd()}>{lineEnd}    {tag}{lineEnd}</{rootName}>{text.Substring(root.Index + root.Length + "/>".Length)}";
            }

            int lineStart = text.LastIndexOfAny(new[] { '\r', '\n' }, at) + 1;
            string indent = text.Substring(lineStart, at - lineStart);
            return indent.Trim().Length > 0 ? text.Insert(at, tag) : text.Insert(lineStart, $"{indent}{(text[at + 1] == '/' ? "    " : "")}{tag}{lineEnd}");
        }

        private static string Escaped(string path) => string.Join("/", path.Split('/').Select(Uri.EscapeDataString));

        private void Parse(string origin)
        {
            using var reader = XmlReader.Create(new StringReader(text), new XmlReaderSettings { DtdProcessing = DtdProcessing.Prohibit, XmlResolver = null });
            while (reader.Read())
            {
                if (reader.Depth > MaxDepth)
                    throw Refusals.Invalid($"{origin} nests more than {MaxDepth} elements. Make it flatter.");

                if (reader is { NodeType: XmlNodeType.Element, Depth: 0 })
                    (rootName, emptyRootStart) = reader.LocalName == "UXML" ? (reader.Name, TagStart(reader)) : throw Refusals.Invalid($"{origin} must have the root <ui:UXML xmlns:ui=\"UnityEngine.UIElements\">.");
                else if (reader is { NodeType: XmlNodeType.Element, Depth: 1, LocalName: "Style" })
                    styleSources.Add(reader.GetAttribute("src") ?? "");
                else if (reader is { NodeType: XmlNodeType.Element, Depth: 1, LocalName: not "Template" } or { NodeType: XmlNodeType.EndElement, Depth: 0 })
                    contentStart ??= TagStart(reader);
            }
        }

        /// <summary>The reader's position is that of the tag's name, and counts lines and columns from 1.</summary>
        private int TagStart(XmlReader reader)
        {
            var position = (IXmlLineInfo)reader;
            Match? previous = position.LineNumber > 1 ? LineEnd.Matches(text)[position.LineNumber - 2] : null;
            return text.LastIndexOf('<', (previous?.Index + previous?.Length ?? 0) + position.LinePosition - 1);
        }
    }
}
