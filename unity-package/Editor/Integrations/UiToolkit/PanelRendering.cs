#nullable enable
using System;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;
using UnityMcpNative.Tools;
using Object = UnityEngine.Object;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>Draws a panel within one call, with the steps that Unity's player loop takes. So no frame ever sees the borrowed texture.</summary>
    internal static class PanelRendering
    {
        private const int MaxSide = 4096;

        /// <summary>Both the default theme's dark text and white text show on it.</summary>
        private static readonly Color Backdrop = new Color(0.5f, 0.5f, 0.5f, 1);

        [ToolAction(typeof(ManageUi), "render_ui", Description = "Takes the target's live panel, or a .uxml path.")]
        public static object Render(
            string? target = null,
            string? path = null,
            [ToolParameter("The width of the screen to lay out for.")] int width = 1920,
            [ToolParameter("The height of the screen to lay out for.")] int height = 1080,
            [ToolParameter("Also return the picture.")] bool include_image = false,
            [ToolParameter("The longest side of the returned picture.")] int max_resolution = 640,
            [ToolParameter("The name of the saved PNG file.")] string? screenshot_file_name = null,
            [ToolParameter("The folder of the project to save in, outside Assets. The default is Screenshots.")] string? output_folder = null)
        {
            if ((target == null) == (path == null))
                throw Refusals.Invalid("Give either target, a GameObject with a UIDocument, or path, a .uxml file.");
            if (width is < 1 or > MaxSide || height is < 1 or > MaxSide)
                throw Refusals.Invalid($"width and height must be from 1 to {MaxSide}.");

            var options = new PictureOptions { max_resolution = max_resolution, include_image = false, screenshot_file_name = screenshot_file_name, output_folder = output_folder };
            Screenshots.Check(new PictureSource(), options);
            string file = Screenshots.FileFor(options)!;
            Picture picture = target != null ? Draw(Documents.Shown(target), width, height) : DrawAlone(Resolver.Asset<VisualTreeAsset>(path!), width, height);
            file = Screenshots.Save(picture, file);

            bool isBlank = picture.IsBlank;
            var data = new JObject { ["path"] = file, ["fullPath"] = OutputPaths.Full(file), ["width"] = width, ["height"] = height, ["hasContent"] = !isBlank };
            string message = $"Rendered the UI over grey, and saved it as {file}.{(isBlank ? " It is all one colour: get_visual_tree shows whether the elements have a size." : "")}";
            return include_image ? Screenshots.WithImage(message, data, picture, max_resolution) : new SuccessResponse(message, data);
        }

        /// <summary>Brings styles and sizes up to date. A pick does that, but a panel that has had no frame yet also needs its own size.</summary>
        public static void LayOut(IPanel? panel)
        {
            panel?.Pick(Vector2.zero);
            if (panel != null && !(panel.visualTree.worldBound.width > 0))
                UnityInternals.RuntimePanels.Update(panel.GetType())?.Invoke(panel, null);
        }

        private static Picture Draw(UIDocument document, int width, int height)
        {
            (PanelSettings settings, IPanel panel) = (document.panelSettings!, document.rootVisualElement.panel);
            if (PanelAssets.IsInWorld(settings))
                throw new ToolException("invalid_target", "That panel is in world space, where cameras draw it. Take a manage_camera screenshot, or give its .uxml file as path.");

            Type type = panel.GetType();
            (MethodInfo? update, MethodInfo? repaint, MethodInfo? render) = (UnityInternals.RuntimePanels.Update(type), UnityInternals.RuntimePanels.Repaint(type), UnityInternals.RuntimePanels.Render(type));
            if (update == null || repaint == null)
                throw new ToolException("unsupported", "This version of Unity cannot draw a panel on request. Take a manage_camera screenshot of the Game view.");

            (RenderTexture? ownTexture, RenderTexture? active) = (settings.targetTexture, RenderTexture.active);
            RenderTexture texture = RenderTexture.GetTemporary(width, height, 24, RenderTextureFormat.ARGB32, RenderTextureReadWrite.sRGB);
            try
            {
                // The setter does not mark the asset as changed.
                settings.targetTexture = texture;

                // The second pass shows what the first one's layout callbacks changed, such as a list's rows.
                for (int pass = 0; pass < 2; pass++)
                {
                    update.Invoke(panel, null);
                    RenderTexture.active = texture;
                    GL.Clear(true, true, Backdrop);
                    repaint.Invoke(null, new object[] { panel });
                    render?.Invoke(null, new object[] { panel, true }.Take(render.GetParameters().Length).ToArray());
                }

                return Picture.Of(texture, isUpsideDown: false);
            }
            finally
            {
                (settings.targetTexture, RenderTexture.active) = (ownTexture, active);
                RenderTexture.ReleaseTemporary(texture);
                update.Invoke(panel, null);
            }
        }

        /// <summary>Draws a file on a hidden document, with a copy of the project's first panel settings.</summary>
        private static Picture DrawAlone(VisualTreeAsset layout, int width, int height)
        {
            // When panel settings are made in a project with no theme, Unity writes its default one.
            string themes = AssetFiles.FolderOf(PanelAssets.DefaultThemePath);
            string? absent = Array.Find(new[] { AssetFiles.FolderOf(themes), themes, PanelAssets.DefaultThemePath }, path => !AssetFiles.IsOnDisk(path));
            PanelSettings settings = ScriptableObject.CreateInstance<PanelSettings>();
            GameObject holder = EditorUtility.CreateGameObjectWithHideFlags("UI preview", HideFlags.HideAndDontSave);
            try
            {
                if (PanelAssets.FirstOnScreen() is { } model)
                    EditorUtility.CopySerialized(model, settings);
                else
                    settings.scaleMode = PanelScaleMode.ConstantPixelSize;
                if (settings.themeStyleSheet == null)
                    settings.themeStyleSheet = PanelAssets.FirstTheme();

                UIDocument document = holder.AddComponent<UIDocument>();
                (document.panelSettings, document.visualTreeAsset) = (settings, layout);
                return document.rootVisualElement?.panel != null ? Draw(document, width, height) : throw Refusals.ByUnity("build the document");
            }
            finally
            {
                Object.DestroyImmediate(holder);
                Object.DestroyImmediate(settings);
                if (absent != null && AssetFiles.IsOnDisk(absent))
                    AssetDatabase.DeleteAsset(absent);
            }
        }
    }
}
