//! What a project brings along from MCP for Unity: scripts that use its C# types, its CLI's commands, and `unity_docs`.

mod commands;
mod docs;
mod scripts;
