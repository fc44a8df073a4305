//! Tools and resources with which a client finds tools, resources and Editors.

family! {
    group: "discovery",
    mod manage_tools;
    mod read_resource;
    mod set_active_instance;
    mod debug_request_context;
    mod custom_tools_resource;
}
