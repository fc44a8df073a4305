#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEngine;
using UnityEngine.UI;

namespace UnityMcpNative.Ugui
{
    internal enum TextSystem { auto, tmp, legacy }

    /// <summary>Decides whether new texts are TextMesh Pro's. Without its Essential Resources, such a text shows nothing and opens the importer's window.</summary>
    internal sealed class TextSystemChoice
    {
        private const string ResourceFolder = "Assets/TextMesh Pro";
        private const int MillisecondsBetweenTries = 200;
        private const int MaxTries = 300;

        private readonly TextSystem chosen;
        private readonly bool hasResources;
        private bool hasImported;

        public TextSystemChoice(TextSystem asked, List<ElementDescription> elements)
        {
            bool mayMakeTexts = elements.SelectMany(element => element.AndAllBelow).Any(element => element.Type is { } type && Applies(type));
            chosen = !mayMakeTexts ? TextSystem.legacy : asked == TextSystem.auto ? WantedByScripts(elements) : asked;
            hasResources = chosen != TextSystem.legacy && FindResources();
            UsesTmp = chosen == TextSystem.tmp || hasResources;
#if !HAS_TEXT_MESH_PRO
            if (UsesTmp)
                throw new ToolException("package_missing", "TextMesh Pro is not installed. Add com.unity.textmeshpro with manage_packages, or give text_system: legacy.");
#endif
        }

        public bool UsesTmp { get; }
        public bool NeedsImport => UsesTmp && !hasResources;

        /// <summary>Tells the caller of a choice that it may not expect.</summary>
        public string? Note => hasImported ? $"TextMesh Pro's Essential Resources were imported into {ResourceFolder}, and Undo leaves them there."
            : chosen != TextSystem.auto ? null
            : UsesTmp ? "New texts are TextMesh Pro's, so a script refers to them as TMPro.TMP_Text."
            : "New texts are UnityEngine.UI.Text, because TextMesh Pro is not set up in this project. To use it, give text_system: tmp.";

        /// <summary>Unity's menu has these four in both kinds. Its toggle always has a legacy label.</summary>
        public static bool Applies(ElementType type) => type is ElementType.text or ElementType.button or ElementType.dropdown or ElementType.input_field;

        /// <summary>Unity carries the import out in a later frame.</summary>
        public async Task ImportResources()
        {
#if HAS_TEXT_MESH_PRO
            const string Cause = "TextMesh Pro needs its Essential Resources";
            if (EditorApplication.isPlaying)
                throw new ToolException("play_mode", $"{Cause}, which are not imported in Play mode. Stop the game first.");
            if (AssetFiles.IsOnDisk(ResourceFolder))
                throw new ToolException("already_exists", $"{Cause}, and importing them could overwrite files in {ResourceFolder}. Restore Resources/TMP Settings.asset there, or move the folder away.");
            TMPro.TMP_PackageResourceImporter.ImportResources(importEssentials: true, importExamples: false, interactive: false);
#endif

            // The tries are counted and not timed, because the import blocks the Editor for as long as its shaders take.
            // Another client's atomic batch is waited out, because its rollback would take the new elements with it.
            for (int tries = 0; !FindResources() || AtomicBatch.IsOpen; tries++)
            {
                if (tries >= MaxTries && !AtomicBatch.IsOpen)
                    throw Refusals.ByUnity("import TextMesh Pro's Essential Resources");
                await Task.Delay(MillisecondsBetweenTries);
            }

            hasImported = true;
        }

        /// <summary>TMP_Settings.instance would open the importer's window.</summary>
        private static bool FindResources() =>
#if HAS_TEXT_MESH_PRO
            AssetDatabase.FindAssets("t:TMP_Settings").Select(guid => AssetDatabase.GUIDToAssetPath(guid)).Any(path => path.EndsWith("/Resources/TMP Settings.asset", StringComparison.OrdinalIgnoreCase));
#else
            false;
#endif

        /// <summary>A field of the type Text cannot hold a TextMesh Pro text, nor the other way round.</summary>
        private static TextSystem WantedByScripts(List<ElementDescription> elements)
        {
            List<Type> fieldTypes = elements.SelectMany(element => element.AndAllBelow).SelectMany(element => element.Components)
                .Where(component => component.Type.Namespace is not ("TMPro" or "UnityEngine.UI"))
                .SelectMany(component => Members.FieldsOf(component.Type)
                    .Where(field => component.Values.Properties().Any(value => Names.Bare(value.Name.Split('[')[0]) == Names.Bare(field.Name))))
                .Select(field => Members.ItemTypeOf(field.FieldType) ?? field.FieldType).Where(typeof(Component).IsAssignableFrom).ToList();
            return fieldTypes.Exists(type => type.Namespace == "TMPro") ? TextSystem.tmp
                : fieldTypes.Exists(type => type == typeof(Text) || type == typeof(InputField) || type == typeof(Dropdown)) ? TextSystem.legacy
                : TextSystem.auto;
        }
    }
}
