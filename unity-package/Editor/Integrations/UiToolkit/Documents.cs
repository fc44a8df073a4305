#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;
using UnityMcpNative.Tools;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>Adds and removes UIDocument components.</summary>
    internal static class Documents
    {
        private const string DefaultSettingsPath = "Assets/UI/DefaultPanelSettings.asset";

        [ToolAction(typeof(ManageUi), "attach_ui_document")]
        public static SuccessResponse Attach(
            [ToolParameter("The GameObject's name, path or id.")] string target,
            [ToolParameter("The .uxml file that the document shows.")] string source_asset,
            [ToolParameter("The PanelSettings asset. Without it, a new document gets the project's first, which is made if need be.")] string? panel_settings = null,
            [ToolParameter("A document with a higher order is drawn on top. A new one has 0.")] int? sort_order = null)
        {
            GameObject owner = Resolver.GameObject(target);
            VisualTreeAsset layout = Resolver.Asset<VisualTreeAsset>(source_asset);
            PanelSettings? chosen = panel_settings == null ? null : Resolver.Asset<PanelSettings>(panel_settings);
            return Transaction.Run("Attach UI document", transaction =>
            {
                UIDocument document = owner.GetComponents<UIDocument>().FirstOrDefault() ?? (UIDocument)ComponentEdits.Add(owner, typeof(UIDocument).FullName, transaction);
                transaction.Record(document);
                if (document.parentUI is { } parent && parent != null)
                {
                    if (chosen != null && chosen != parent.panelSettings)
                        throw Refusals.Invalid($"The document is inside that of '{Resolver.PathOf(parent.gameObject)}', whose panel it shares. Leave panel_settings out.");
                }
                else if (chosen != null || document.panelSettings == null)
                {
                    document.panelSettings = chosen ?? PanelAssets.FirstOnScreen() ?? MakeSettings(transaction);
                }

                document.visualTreeAsset = layout;
                document.sortingOrder = sort_order ?? document.sortingOrder;
                return new SuccessResponse($"'{Resolver.PathOf(owner)}' shows '{AssetDatabase.GetAssetPath(layout)}'.", new
                {
                    instanceID = ObjectIds.Of(owner),
                    sourceAsset = AssetDatabase.GetAssetPath(document.visualTreeAsset),
                    panelSettings = AssetDatabase.GetAssetPath(document.panelSettings),
                    sortOrder = document.sortingOrder,
                });
            });
        }

        [ToolAction(typeof(ManageUi), "detach_ui_document", Undoable = true)]
        public static SuccessResponse Detach(string target)
        {
            UIDocument document = On(target);
            string owner = Resolver.PathOf(document.gameObject);
            return Transaction.Run("Detach UI document", transaction =>
            {
                ComponentEdits.Remove(document, transaction);
                return new SuccessResponse($"Removed the UIDocument of '{owner}'.");
            });
        }

        /// <summary>Returns a document whose tree is built and on a panel.</summary>
        public static UIDocument Shown(string target)
        {
            UIDocument document = On(target);
            return document.rootVisualElement?.panel != null
                ? document
                : throw new ToolException("invalid_target", $"The UIDocument of '{Resolver.PathOf(document.gameObject)}' shows nothing. It must be enabled, on an active GameObject, and have panel settings.");
        }

        private static UIDocument On(string target)
        {
            GameObject owner = Resolver.GameObject(target);
            return owner.GetComponents<UIDocument>().FirstOrDefault() ?? throw new ToolException("not_found", $"'{Resolver.PathOf(owner)}' has no UIDocument. attach_ui_document adds one.");
        }

        private static PanelSettings MakeSettings(Transaction transaction)
        {
            string path = AssetFiles.PathForNew(DefaultSettingsPath, ".asset");
            PanelAssets.Make(path, new List<JProperty>(), transaction);
            return Resolver.Asset<PanelSettings>(path);
        }
    }
}
