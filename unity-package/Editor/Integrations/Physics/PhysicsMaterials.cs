#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;
#if UNITY_6000_0_OR_NEWER
using Material3D = UnityEngine.PhysicsMaterial;
#else
using Material3D = UnityEngine.PhysicMaterial;
#endif

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Makes, changes and assigns physics materials.</summary>
    internal static class PhysicsMaterials
    {
        [ToolAction(typeof(ManagePhysics), "create_physics_material")]
        public static SuccessResponse Create(
            [ToolParameter("The new material's name.")] string name,
            [ToolParameter("The new material's folder (Assets/Physics Materials by default), or the file to configure.")] string path = "Assets/Physics Materials",
            [ToolParameter("From 0 (the default) to 1.")] float bounciness = 0,
            [ToolParameter("The friction of a moving 3D object. The default is 0.6.")] float? dynamic_friction = null,
            [ToolParameter("The friction of a resting 3D object. The default is 0.6.")] float? static_friction = null,
            [ToolParameter("The friction in 2D. The default is 0.4.")] float? friction = null,
            [ToolParameter("Average, Minimum, Multiply or Maximum.")] string? friction_combine = null,
            [ToolParameter("Average, Minimum, Multiply or Maximum.")] string? bounce_combine = null,
            string? dimension = null)
        {
            Engine engine = Engine.Named(dimension);
            if (name.Trim().Length == 0 || name.IndexOfAny(new[] { '/', '\\' }) >= 0)
                throw Refusals.Invalid("name must be a file name with no slash. Give the folder as path.");
            if (engine.Is2D ? (dynamic_friction ?? static_friction) != null : friction != null)
                throw Refusals.Invalid("A 3D material takes dynamic_friction and static_friction, and a 2D one takes friction. Check dimension.");

            string extension = engine.Is2D ? ".physicsMaterial2D" : ".physicMaterial";
            string file = AssetFiles.PathForNew($"{path.TrimEnd('/', '\\')}/{name}{(name.EndsWith(extension, StringComparison.OrdinalIgnoreCase) ? "" : extension)}", extension);
            JObject given = engine.Is2D
                ? new JObject { [nameof(friction)] = friction ?? 0.4f }
                : new JObject { [nameof(dynamic_friction)] = dynamic_friction ?? 0.6f, [nameof(static_friction)] = static_friction ?? 0.6f };
            given[nameof(bounciness)] = bounciness;
            if (friction_combine != null)
                given[nameof(friction_combine)] = friction_combine;
            if (bounce_combine != null)
                given[nameof(bounce_combine)] = bounce_combine;

            List<JProperty> values = Checked(engine, given);
            return Transaction.Run("Create physics material", transaction =>
            {
                Object material = engine.Is2D ? new PhysicsMaterial2D() : (Object)new Material3D();
                AssetFiles.Create(material, file, transaction);
                JObject properties = StoredProperties.Write(material, values, transaction);
                Undo.ClearUndo(material);
                return new SuccessResponse($"Created '{file}'.", new { path = file, properties });
            });
        }

        [ToolAction(typeof(ManagePhysics), "configure_physics_material")]
        public static SuccessResponse Configure(string path, [ToolParameter("The values to set, by name.", ShownAs = typeof(JObject))] JToken properties, string? dimension = null)
        {
            (Engine engine, Object material) = Find(path, dimension);
            JObject given = Values.Map(properties, nameof(properties));
            List<JProperty> values = Checked(engine, given);
            string file = AssetDatabase.GetAssetPath(material);
            return Transaction.Run("Configure physics material", transaction => new SuccessResponse($"Changed and saved '{file}'.", new
            {
                path = file,
                changed = given.Properties().Select(each => each.Name).ToList(),
                properties = StoredProperties.Write(material, values, transaction),
            }));
        }

        [ToolAction(typeof(ManagePhysics), "assign_physics_material", Undoable = true)]
        public static SuccessResponse Assign(
            PhysicsTarget which,
            [ToolParameter("The physics material's path or GUID.")] string material_path,
            [ToolParameter("The collider's type, such as BoxCollider, if the object has several.")] string? collider_type = null,
            [ToolParameter("Which collider or joint, counted from 0 among those of the given type.")] int? component_index = null)
        {
            (Engine engine, Object material) = Find(material_path, which.dimension);
            GameObject owner = which.Find();
            Component collider = Resolver.Component(owner, collider_type ?? engine.ColliderType.FullName!, component_index);
            if (!engine.ColliderType.IsInstanceOfType(collider))
                throw new ToolException("wrong_type", $"'{material.name}' is a {engine.Dimension} material, so it needs a {engine.ColliderType.Name} and not a {collider.GetType().Name}.");

            return Transaction.Run("Assign physics material", transaction => new SuccessResponse($"Assigned '{material.name}' to the {collider.GetType().Name} of '{Resolver.PathOf(owner)}'.", new
            {
                collider_type = collider.GetType().Name,
                properties = Properties.Write(collider, new JObject { ["sharedMaterial"] = ObjectIds.Of(material) }, transaction),
            }));
        }

        private static (Engine Engine, Object Material) Find(string path, string? dimension)
        {
            Object material = Resolver.Asset<Object>(path);
            Engine engine = material switch
            {
                Material3D => Engine.ThreeD,
                PhysicsMaterial2D => Engine.TwoD,
                _ => throw new ToolException("wrong_type", $"'{path}' is a {material.GetType().Name}. Give a physics material."),
            };
            return dimension == null || Engine.Named(dimension) == engine
                ? (engine.RequireInstalled(), material)
                : throw new ToolException("wrong_type", $"'{path}' is a {engine.Dimension} material. Leave dimension out, or give another material.");
        }

        private static List<JProperty> Checked(Engine engine, JObject given) => Numbers.CheckedValues(given, "properties").Properties().Select(each => Names.Bare(each.Name) switch
        {
            "BOUNCINESS" when !engine.Is2D && Values.To<float>(each.Value, each.Name) > 1 => throw Values.Invalid(each.Name, each.Value, "a number from 0 to 1"),

            // Before Unity 6 the API's name is also the serialized one, which holds a number. These spellings reach the enum.
            "FRICTIONCOMBINE" => new JProperty("friction_combine", each.Value),
            "BOUNCECOMBINE" => new JProperty("bounce_combine", each.Value),
            _ => each,
        }).ToList();
    }
}
