#nullable enable
using System;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    [McpForUnityTool(
        "manage_shader",
        Description = "Create, read, replace and delete .shader files. A write returns the errors of Unity's import, and keeps the file's encoding and line ends.",
        Group = "vfx",
        Listed = false)]
    internal static class ManageShader
    {
        private const int MaxMessages = 20;

        /// <summary>The template's pass has no LightMode tag, so every render pipeline draws it.</summary>
        private const string Template = @"Shader ""Custom/$NAME""
{
    Properties
    {
        _Color (""Color"", Color) = (1, 1, 1, 1)
    }
    SubShader
    {
        Tags { ""RenderType"" = ""Opaque"" }
        Pass
        {
            CGPROGRAM
            #pragma vertex Vertex
            #pragma fragment Fragment
            #include ""UnityCG.cginc""

            float4 _Color;

            float4 Vertex(float4 position : POSITION) : SV_POSITION
            {
                return UnityObjectToClipPos(position);
            }

            float4 Fragment() : SV_Target
            {
                return _Color;
            }
            ENDCG
        }
    }
}
";

        [ToolAction("create")]
        public static SuccessResponse Create(ShaderFile file, [ToolParameter("The whole source. Without it, create writes a plain unlit shader.")] string? contents = null)
        {
            string path = file.NewPath();
            AssetFiles.RequireFree(path);
            string source = string.IsNullOrWhiteSpace(contents) ? Template.Replace("\r", "").Replace("$NAME", Path.GetFileNameWithoutExtension(path)) : contents!;
            return Transaction.Run("Create shader", transaction =>
            {
                AssetFiles.CreateFolder(AssetFiles.FolderOf(path), transaction);
                transaction.NotUndoable("the new file");
                return Write(path, source, "Created");
            });
        }

        [ToolAction("read", ReadOnly = true)]
        public static SuccessResponse Read(ShaderFile file, [ToolParameter("Where to continue in a long file: the nextCursor of the last reply.")] int cursor = 0) =>
            ReadPart(RequireFile(file.ExistingPath()), cursor);

        /// <summary>Reads as much of any text file as fits into a reply.</summary>
        public static SuccessResponse ReadPart(string path, int cursor)
        {
            string text = TextFiles.Read(path);
            if (cursor < 0 || cursor > text.Length)
                throw new ToolException("invalid_argument", $"cursor is from 0 to {text.Length}, the length of '{path}'.");

            int length = Math.Min(text.Length - cursor, Page.BudgetChars);
            while (Json.Write(text.Substring(cursor, length)).Length > Page.BudgetChars)
                length = length * 3 / 4;
            int end = cursor + length;
            if (end < text.Length && char.IsLowSurrogate(text[end]))
                end--;

            var data = new JObject { ["path"] = path, ["contents"] = text.Substring(cursor, end - cursor), ["nextCursor"] = end < text.Length ? end : (int?)null };
            return new SuccessResponse(end < text.Length ? $"Only a part of '{path}'. For the rest, call again with cursor {end}." : $"Read '{path}'.", data);
        }

        [ToolAction("update")]
        public static SuccessResponse Update(ShaderFile file, string? contents = null)
        {
            string path = file.ExistingPath();
            if (string.IsNullOrWhiteSpace(contents))
                throw new ToolException("invalid_argument", "update needs contents: the whole new source.");

            AssetFiles.RequireWritable(path);
            RequireFile(path);
            return Backups.KeepThen(path, () => Transaction.Run("Update shader", transaction =>
            {
                transaction.NotUndoable("the file's change");
                return Write(path, contents!, "Updated");
            }));
        }

        [ToolAction("delete")]
        public static SuccessResponse Delete(ShaderFile file, GuardOptions options) => AssetMoves.MoveToTrash(RequireFile(file.ExistingPath()), options.preview);

        private static string RequireFile(string path) =>
            File.Exists(ProjectFolders.OnDisk(path)) ? path : throw new ToolException("not_found", $"There is no file '{path}' on disk.");

        private static SuccessResponse Write(string path, string source, string verb)
        {
            TextFiles.Write(path, source);
            AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceSynchronousImport);
            JObject data = AssetRecords.Of(path);
            Shader? shader = AssetDatabase.LoadAssetAtPath<Shader>(path);
            ShaderMessage[] messages = shader == null ? Array.Empty<ShaderMessage>() : ShaderUtil.GetShaderMessages(shader);
            bool hasErrors = shader == null || ShaderUtil.ShaderHasError(shader);
            data["shader"] = shader == null ? null : shader.name;
            data["hasErrors"] = hasErrors;
            data["messageCount"] = messages.Length;
            data["messages"] = new JArray(messages.OrderBy(each => each.severity).Take(MaxMessages).Select(each => new JObject
            {
                ["severity"] = each.severity.ToString(),
                ["message"] = Resolver.Shortened(each.message),
                ["file"] = each.file,
                ["line"] = each.line,
            }));
            return new SuccessResponse($"{verb} '{path}'{(hasErrors ? ", but it has errors: see data.messages, or else read_console." : ". Its import found no errors.")}", data);
        }
    }
}
