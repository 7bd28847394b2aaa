<?xml version="1.0" encoding="UTF-8"?>
<!-- `geda install` copies this file, with the user's port and token in its addresses. -->
<OfficeApp xmlns="http://schemas.microsoft.com/office/appforoffice/1.1"
           xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
           xmlns:bt="http://schemas.microsoft.com/office/officeappbasictypes/1.0"
           xsi:type="TaskPaneApp">
  <Id>ae6be778-3aab-4539-9ceb-7d41158ce10f</Id>
  <Version>1.1.0.0</Version>
  <ProviderName>GEDA</ProviderName>
  <DefaultLocale>en-US</DefaultLocale>
  <DisplayName DefaultValue="GEDA"/>
  <Description DefaultValue="Ask your spreadsheets in plain words: every figure is computed and shows its cells."/>
  <IconUrl DefaultValue="https://localhost:7860/addin/ribbon/icons/logo-32.png"/>
  <HighResolutionIconUrl DefaultValue="https://localhost:7860/addin/ribbon/icons/logo-64.png"/>
  <SupportUrl DefaultValue="https://localhost:7860/"/>
  <Hosts>
    <Host Name="Workbook"/>
  </Hosts>
  <Requirements>
    <Sets DefaultMinVersion="1.1">
      <Set Name="SharedRuntime" MinVersion="1.1"/>
      <Set Name="ExcelApi" MinVersion="1.13"/>
    </Sets>
  </Requirements>
  <DefaultSettings>
    <SourceLocation DefaultValue="https://localhost:7860/addin/index.html"/>
  </DefaultSettings>
  <Permissions>ReadWriteDocument</Permissions>
  <VersionOverrides xmlns="http://schemas.microsoft.com/office/taskpaneappversionoverrides" xsi:type="VersionOverridesV1_0">
    <Hosts>
      <Host xsi:type="Workbook">
        <Runtimes>
          <Runtime resid="Page.Url" lifetime="long"/>
        </Runtimes>
        <AllFormFactors>
          <!-- With no Namespace element the formula is =GEDA(), not =GEDA.GEDA(). -->
          <ExtensionPoint xsi:type="CustomFunctions">
            <Script><SourceLocation resid="Functions.Script"/></Script>
            <Page><SourceLocation resid="Page.Url"/></Page>
            <Metadata><SourceLocation resid="Functions.Metadata"/></Metadata>
          </ExtensionPoint>
        </AllFormFactors>
        <DesktopFormFactor>
          <FunctionFile resid="Page.Url"/>
          <ExtensionPoint xsi:type="PrimaryCommandSurface">
            <CustomTab id="GEDA.Tab">
              <Group id="GEDA.AskGroup">
                <Label resid="AskGroup.Label"/>
                <Icon>
                  <bt:Image size="16" resid="chat.16"/>
                  <bt:Image size="32" resid="chat.32"/>
                  <bt:Image size="80" resid="chat.80"/>
                </Icon>
                <Control xsi:type="Button" id="GEDA.chat">
                  <Label resid="chat.Label"/>
                  <Supertip><Title resid="chat.Label"/><Description resid="chat.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="chat.16"/>
                    <bt:Image size="32" resid="chat.32"/>
                    <bt:Image size="80" resid="chat.80"/>
                  </Icon>
                  <!-- Excel opens the pane itself, so a backend that is down shows as an error there. -->
                  <Action xsi:type="ShowTaskpane"><SourceLocation resid="Page.Url"/></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.askSelection">
                  <Label resid="askSelection.Label"/>
                  <Supertip><Title resid="askSelection.Label"/><Description resid="askSelection.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="askSelection.16"/>
                    <bt:Image size="32" resid="askSelection.32"/>
                    <bt:Image size="80" resid="askSelection.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>askSelection</FunctionName></Action>
                </Control>
              </Group>
              <Group id="GEDA.AnalyzeGroup">
                <Label resid="AnalyzeGroup.Label"/>
                <Icon>
                  <bt:Image size="16" resid="insights.16"/>
                  <bt:Image size="32" resid="insights.32"/>
                  <bt:Image size="80" resid="insights.80"/>
                </Icon>
                <Control xsi:type="Button" id="GEDA.insights">
                  <Label resid="insights.Label"/>
                  <Supertip><Title resid="insights.Label"/><Description resid="insights.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="insights.16"/>
                    <bt:Image size="32" resid="insights.32"/>
                    <bt:Image size="80" resid="insights.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>insights</FunctionName></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.chart">
                  <Label resid="chart.Label"/>
                  <Supertip><Title resid="chart.Label"/><Description resid="chart.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="chart.16"/>
                    <bt:Image size="32" resid="chart.32"/>
                    <bt:Image size="80" resid="chart.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>chart</FunctionName></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.checkData">
                  <Label resid="checkData.Label"/>
                  <Supertip><Title resid="checkData.Label"/><Description resid="checkData.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="checkData.16"/>
                    <bt:Image size="32" resid="checkData.32"/>
                    <bt:Image size="80" resid="checkData.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>checkData</FunctionName></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.openData">
                  <Label resid="openData.Label"/>
                  <Supertip><Title resid="openData.Label"/><Description resid="openData.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="openData.16"/>
                    <bt:Image size="32" resid="openData.32"/>
                    <bt:Image size="80" resid="openData.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>openData</FunctionName></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.saved">
                  <Label resid="saved.Label"/>
                  <Supertip><Title resid="saved.Label"/><Description resid="saved.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="saved.16"/>
                    <bt:Image size="32" resid="saved.32"/>
                    <bt:Image size="80" resid="saved.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>saved</FunctionName></Action>
                </Control>
              </Group>
              <Group id="GEDA.FormulasGroup">
                <Label resid="FormulasGroup.Label"/>
                <Icon>
                  <bt:Image size="16" resid="refresh.16"/>
                  <bt:Image size="32" resid="refresh.32"/>
                  <bt:Image size="80" resid="refresh.80"/>
                </Icon>
                <Control xsi:type="Button" id="GEDA.refresh">
                  <Label resid="refresh.Label"/>
                  <Supertip><Title resid="refresh.Label"/><Description resid="refresh.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="refresh.16"/>
                    <bt:Image size="32" resid="refresh.32"/>
                    <bt:Image size="80" resid="refresh.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>refresh</FunctionName></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.freeze">
                  <Label resid="freeze.Label"/>
                  <Supertip><Title resid="freeze.Label"/><Description resid="freeze.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="freeze.16"/>
                    <bt:Image size="32" resid="freeze.32"/>
                    <bt:Image size="80" resid="freeze.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>freeze</FunctionName></Action>
                </Control>
              </Group>
              <Group id="GEDA.ManageGroup">
                <Label resid="ManageGroup.Label"/>
                <Icon>
                  <bt:Image size="16" resid="undo.16"/>
                  <bt:Image size="32" resid="undo.32"/>
                  <bt:Image size="80" resid="undo.80"/>
                </Icon>
                <Control xsi:type="Button" id="GEDA.undo">
                  <Label resid="undo.Label"/>
                  <Supertip><Title resid="undo.Label"/><Description resid="undo.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="undo.16"/>
                    <bt:Image size="32" resid="undo.32"/>
                    <bt:Image size="80" resid="undo.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>undo</FunctionName></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.redo">
                  <Label resid="redo.Label"/>
                  <Supertip><Title resid="redo.Label"/><Description resid="redo.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="redo.16"/>
                    <bt:Image size="32" resid="redo.32"/>
                    <bt:Image size="80" resid="redo.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>redo</FunctionName></Action>
                </Control>
                <Control xsi:type="Button" id="GEDA.settings">
                  <Label resid="settings.Label"/>
                  <Supertip><Title resid="settings.Label"/><Description resid="settings.Tip"/></Supertip>
                  <Icon>
                    <bt:Image size="16" resid="settings.16"/>
                    <bt:Image size="32" resid="settings.32"/>
                    <bt:Image size="80" resid="settings.80"/>
                  </Icon>
                  <Action xsi:type="ExecuteFunction"><FunctionName>settings</FunctionName></Action>
                </Control>
              </Group>
              <Label resid="Tab.Label"/>
            </CustomTab>
          </ExtensionPoint>
        </DesktopFormFactor>
      </Host>
    </Hosts>
    <Resources>
      <bt:Images>
        <bt:Image id="chat.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/chat-16.png"/>
        <bt:Image id="chat.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/chat-32.png"/>
        <bt:Image id="chat.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/chat-80.png"/>
        <bt:Image id="askSelection.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/askSelection-16.png"/>
        <bt:Image id="askSelection.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/askSelection-32.png"/>
        <bt:Image id="askSelection.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/askSelection-80.png"/>
        <bt:Image id="insights.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/insights-16.png"/>
        <bt:Image id="insights.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/insights-32.png"/>
        <bt:Image id="insights.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/insights-80.png"/>
        <bt:Image id="chart.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/chart-16.png"/>
        <bt:Image id="chart.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/chart-32.png"/>
        <bt:Image id="chart.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/chart-80.png"/>
        <bt:Image id="checkData.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/checkData-16.png"/>
        <bt:Image id="checkData.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/checkData-32.png"/>
        <bt:Image id="checkData.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/checkData-80.png"/>
        <bt:Image id="openData.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/openData-16.png"/>
        <bt:Image id="openData.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/openData-32.png"/>
        <bt:Image id="openData.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/openData-80.png"/>
        <bt:Image id="saved.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/saved-16.png"/>
        <bt:Image id="saved.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/saved-32.png"/>
        <bt:Image id="saved.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/saved-80.png"/>
        <bt:Image id="refresh.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/refresh-16.png"/>
        <bt:Image id="refresh.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/refresh-32.png"/>
        <bt:Image id="refresh.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/refresh-80.png"/>
        <bt:Image id="freeze.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/freeze-16.png"/>
        <bt:Image id="freeze.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/freeze-32.png"/>
        <bt:Image id="freeze.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/freeze-80.png"/>
        <bt:Image id="undo.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/undo-16.png"/>
        <bt:Image id="undo.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/undo-32.png"/>
        <bt:Image id="undo.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/undo-80.png"/>
        <bt:Image id="redo.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/redo-16.png"/>
        <bt:Image id="redo.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/redo-32.png"/>
        <bt:Image id="redo.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/redo-80.png"/>
        <bt:Image id="settings.16" DefaultValue="https://localhost:7860/addin/ribbon/icons/settings-16.png"/>
        <bt:Image id="settings.32" DefaultValue="https://localhost:7860/addin/ribbon/icons/settings-32.png"/>
        <bt:Image id="settings.80" DefaultValue="https://localhost:7860/addin/ribbon/icons/settings-80.png"/>
      </bt:Images>
      <bt:Urls>
        <bt:Url id="Page.Url" DefaultValue="https://localhost:7860/addin/index.html"/>
        <bt:Url id="Functions.Script" DefaultValue="https://localhost:7860/addin/functions/index.js"/>
        <bt:Url id="Functions.Metadata" DefaultValue="https://localhost:7860/addin/functions/functions.json"/>
      </bt:Urls>
      <bt:ShortStrings>
        <bt:String id="Tab.Label" DefaultValue="GEDA"/>
        <bt:String id="AskGroup.Label" DefaultValue="Ask"/>
        <bt:String id="chat.Label" DefaultValue="Chat"/>
        <bt:String id="askSelection.Label" DefaultValue="Ask about selection"/>
        <bt:String id="AnalyzeGroup.Label" DefaultValue="Analyze"/>
        <bt:String id="insights.Label" DefaultValue="Insights"/>
        <bt:String id="chart.Label" DefaultValue="Chart"/>
        <bt:String id="checkData.Label" DefaultValue="Check data"/>
        <bt:String id="openData.Label" DefaultValue="Open data"/>
        <bt:String id="saved.Label" DefaultValue="Recipes"/>
        <bt:String id="FormulasGroup.Label" DefaultValue="Formulas"/>
        <bt:String id="refresh.Label" DefaultValue="Refresh"/>
        <bt:String id="freeze.Label" DefaultValue="Freeze to values"/>
        <bt:String id="ManageGroup.Label" DefaultValue="Manage"/>
        <bt:String id="undo.Label" DefaultValue="Undo"/>
        <bt:String id="redo.Label" DefaultValue="Redo"/>
        <bt:String id="settings.Label" DefaultValue="Settings"/>
      </bt:ShortStrings>
      <bt:LongStrings>
        <bt:String id="chat.Tip" DefaultValue="Open the chat pane and ask about your workbooks."/>
        <bt:String id="askSelection.Tip" DefaultValue="Summarize the selected cells, then ask more about them."/>
        <bt:String id="insights.Tip" DefaultValue="Find what stands out in the data."/>
        <bt:String id="chart.Tip" DefaultValue="Chart the selected cells."/>
        <bt:String id="checkData.Tip" DefaultValue="Look for duplicates, gaps, errors and other faults."/>
        <bt:String id="openData.Tip" DefaultValue="Find public statistics and bring them in as a sheet."/>
        <bt:String id="saved.Tip" DefaultValue="Run a saved recipe on this month's files."/>
        <bt:String id="refresh.Tip" DefaultValue="Recalculate every GEDA formula in this workbook."/>
        <bt:String id="freeze.Tip" DefaultValue="Replace GEDA formulas with their results."/>
        <bt:String id="undo.Tip" DefaultValue="Take back GEDA's last edit, keeping what you typed since."/>
        <bt:String id="redo.Tip" DefaultValue="Make the edit that you last took back in this workbook again."/>
        <bt:String id="settings.Tip" DefaultValue="Choose a model, set exchange rates and see what was sent."/>
      </bt:LongStrings>
    </Resources>
  </VersionOverrides>
</OfficeApp>
